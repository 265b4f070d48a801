#include "rook/support/tokens.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>

#include "rook/support/error.h"

namespace rook {
namespace {

unsigned char* bytes_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

std::string new_token() {
  constexpr int size = 32;
  std::string bytes(size, '\0');
  if (RAND_bytes(bytes_of(bytes), size) != 1) throw Error("the system gives no random numbers");
  return to_base64url(bytes);
}

bool is_same_token(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string challenge_of(std::string_view verifier) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(bytes_of(verifier), verifier.size(), bytes_of(digest));
  return to_base64url(digest);
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  EVP_EncodeBlock(bytes_of(text), bytes_of(bytes), static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

std::string to_base64url(std::string_view bytes) {
  std::string text = to_base64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::optional<std::string> from_base64url(std::string text) {
  const auto is_in_alphabet = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 || symbol == '-' || symbol == '_';
  };
  if (text.size() % 4 == 1 || !std::ranges::all_of(text, is_in_alphabet)) return std::nullopt;
  const std::size_t size = text.size() * 3 / 4;
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(bytes_of(bytes), bytes_of(text), static_cast<int>(text.size())) < 0) {
    return std::nullopt;
  }
  return bytes.substr(0, size);
}

}  // namespace rook
