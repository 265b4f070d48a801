#pragma once

#include <functional>
#include <optional>
#include <string>

#include "wire/fields.h"

namespace rook::server {

struct ExpectedClaims {
  std::string issuer;
  std::string audience;
  std::string nonce;
};

struct Identity {
  std::string subject;
  std::string email;  // Verified, and in lower case.
};

// Gives the provider's JSON Web Key of that id.
using KeyFinder = std::function<std::optional<Fields>(const std::optional<std::string>& key_id)>;

// Throws a Refusal that says what is wrong with the token, and quotes none of it.
Identity verify_id_token(const std::string& token, const ExpectedClaims& expected,
                         const KeyFinder& find_key);

}  // namespace rook::server
