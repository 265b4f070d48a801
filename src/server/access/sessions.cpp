#include "access/sessions.h"

#include "rook/support/hash.h"
#include "rook/support/tokens.h"
#include "wire/time.h"

namespace rook::server {

Session Sessions::open(const Account& account) {
  Session session{account, new_token(), iso_time(now_ms() + lifetime_seconds * 1000)};
  database_.run("DELETE FROM sessions WHERE expires_at <= ?", {iso_time(now_ms())});
  database_.run("INSERT INTO sessions VALUES (?, ?, ?, ?)",
                {sha256(session.token), account.id, account.name, *session.expires_at});
  return session;
}

std::optional<Session> Sessions::find(const std::string& token) {
  const auto rows = database_.run(
      "SELECT user_id, name, expires_at FROM sessions WHERE token_hash = ? AND expires_at > ?",
      {sha256(token), iso_time(now_ms())});
  if (rows.empty()) return std::nullopt;
  const Database::Row& row = rows.front();
  return Session{{row[0].as_text(), row[1].as_text()}, token, row[2].as_text()};
}

void Sessions::revoke(const Session& session) {
  database_.run("DELETE FROM sessions WHERE token_hash = ?", {sha256(session.token)});
}

}  // namespace rook::server
