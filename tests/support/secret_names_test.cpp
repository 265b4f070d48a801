#include "rook/support/secret_names.h"

#include <catch2/catch.hpp>

namespace rook {

TEST_CASE("a name that is kept from an app is also masked") {
  const std::string name = GENERATE("API_KEY", "accessToken", "GITHUB_PAT", "BASIC_AUTH", "cookie");
  CHECK(names_credential(name));
  CHECK(sounds_secret(name));
}

TEST_CASE("a doubtful name is masked, and still given to an app") {
  const std::string name = GENERATE("KEYBOARD_LAYOUT", "ADMIN_PWD", "SENTRY_DSN", "tokenValue");
  CHECK_FALSE(names_credential(name));
  CHECK(sounds_secret(name));
}

TEST_CASE("an ordinary name is neither") {
  const std::string name = GENERATE("PATH", "author", "BASE_URL");
  CHECK_FALSE(names_credential(name));
  CHECK_FALSE(sounds_secret(name));
}

}  // namespace rook
