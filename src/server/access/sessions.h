#pragma once

#include <optional>
#include <string>

#include "storage/database.h"

namespace rook::server {

struct Account {
  std::string id;    // What owns runs. It outlasts a change of email address.
  std::string name;  // An email address, or "local".
};

struct Session {
  Account account;
  std::string token;  // Only its hash is stored. Empty for the link's own token.
  std::optional<std::string> expires_at;
};

class Sessions {
 public:
  static constexpr std::int64_t lifetime_seconds = 30 * 24 * 3600;

  explicit Sessions(Database& database) : database_(database) {}

  Session open(const Account& account);
  // Empty if it has expired or is revoked.
  std::optional<Session> find(const std::string& token);
  void revoke(const Session& session);

 private:
  Database& database_;
};

}  // namespace rook::server
