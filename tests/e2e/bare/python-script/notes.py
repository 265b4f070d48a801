"""A fixed port, a SQLite file beside the code, and a variable without a default."""

import json
import os
import sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

NOTEBOOK = os.environ["NOTEBOOK_NAME"]
database = sqlite3.connect(Path(__file__).with_name("notes.db"), isolation_level=None)
database.execute("create table if not exists notes (id integer primary key, text)")


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("text")
        added = database.execute("insert into notes (text) values (?)", [text])
        self.reply(201, {"id": added.lastrowid, "text": text})

    def do_GET(self):
        key = self.path.removeprefix("/notes/")
        row = database.execute("select id, text from notes where id = ?", [key]).fetchone()
        self.reply(*((200, {"id": row[0], "text": row[1]}) if row else (404, {})))


HTTPServer(("127.0.0.1", 8000), Handler).serve_forever()
