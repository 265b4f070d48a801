#pragma once

#include <mutex>
#include <string>

#include "rook/http/cookie_jar.h"
#include "rook/value/value.h"

namespace rook::engine {

// What an actor's set-up gave it.
struct Identity {
  std::string token;  // `unique.actor`
  Value fields = Value::Map{};
  http::CookieJar jar;
  Value cookies = Value::Map{};  // The jar, as expressions see it.
  int logins = 0;
};

// A shared actor's session is used by every sequence on its instance, hence the locks.
struct Session {
  std::mutex login_mutex;  // Held for a whole set-up, so that one sequence logs in for all.
  std::mutex mutex;
  Identity identity;
};

}  // namespace rook::engine
