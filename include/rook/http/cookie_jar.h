#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rook/http/message.h"

namespace rook::http {

struct Cookie {
  std::string name;
  std::string value;
  std::string path;  // Empty if the app gave none.

  bool operator==(const Cookie&) const = default;
};

// Keeps and sends every cookie, whatever its path, domain or Secure flag, until the app deletes it.
// A path only chooses between cookies of one name.
class CookieJar {
 public:
  // Takes in a reply's Set-Cookie headers. Returns whether anything changed.
  bool update(const Headers& reply_headers);
  // Of those that share a name, the one whose path fits the target best, and then the newest.
  Headers by_name(std::string_view target = "/") const;
  // The value for a Cookie header; empty if the jar is.
  std::string header(std::string_view target = "/") const;
  const std::vector<Cookie>& cookies() const { return cookies_; }

 private:
  std::vector<Cookie> cookies_;  // Oldest first.
};

}  // namespace rook::http
