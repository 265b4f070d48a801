#pragma once

#include <string>

#include "rook/http/message.h"

namespace rook::http {

// Keeps every cookie, whatever its path, domain or Secure flag, until the app deletes it.
class CookieJar {
 public:
  // Takes in a reply's Set-Cookie headers. Returns whether anything changed.
  bool update(const Headers& reply_headers);
  // The value for a Cookie header; empty if the jar is.
  std::string header() const;
  const Headers& cookies() const { return cookies_; }

 private:
  Headers cookies_;
};

}  // namespace rook::http
