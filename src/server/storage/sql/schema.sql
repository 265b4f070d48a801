-- A change to this needs a higher version, here and in database.cpp, and a way up from the old one.
PRAGMA user_version = 1;

CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  owner TEXT NOT NULL,
  state TEXT NOT NULL,
  example TEXT,
  folder TEXT NOT NULL,
  replayed_run TEXT,
  replayed_cx TEXT,
  created_at TEXT NOT NULL,
  ended_at TEXT,
  exit_code INTEGER,
  error TEXT,     -- JSON
  question TEXT,  -- JSON
  report_event INTEGER
);
CREATE INDEX runs_by_owner ON runs (owner, number);

CREATE TABLE events (
  run TEXT NOT NULL,
  id INTEGER NOT NULL,
  json TEXT NOT NULL,
  PRIMARY KEY (run, id)
);

CREATE TABLE findings (
  run TEXT NOT NULL,
  cx_id TEXT NOT NULL,
  rule_id TEXT NOT NULL,
  counterexample TEXT NOT NULL,  -- JSON
  PRIMARY KEY (run, cx_id)
);

CREATE TABLE files (
  run TEXT NOT NULL,
  cx_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  base64 TEXT NOT NULL,
  PRIMARY KEY (run, cx_id, kind)
);

CREATE TABLE sessions (
  token_hash TEXT PRIMARY KEY,
  user_id TEXT NOT NULL,
  name TEXT NOT NULL,
  expires_at TEXT NOT NULL
);
