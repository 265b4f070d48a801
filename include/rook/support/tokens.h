#pragma once

#include <optional>
#include <string>
#include <string_view>

// What secrets of rook's own are made of.
namespace rook {

// 256 random bits, as 43 characters that are safe in a URL.
std::string new_token();
// Takes as long wherever they differ.
bool is_same_token(std::string_view one, std::string_view other);
// PKCE's S256.
std::string challenge_of(std::string_view verifier);

std::string to_base64(std::string_view bytes);
// These two have the alphabet for URLs, and no padding.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string text);

}  // namespace rook
