#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "rook/support/secrets.h"
#include "rook/value/value.h"

namespace rook::agent {

enum class TextKind : std::uint8_t {
  code,      // `token = other` names a variable. Prompts and logs count as code.
  settings,  // `token = other` is the token itself.
};

// Masks what looks like a key, token or password. Every line stays where it was.
std::string mask_lookalikes(std::string text, TextKind kind);
// Whether a variable or setting of this name would hold one.
bool is_secret_name(std::string_view name);

// Takes secrets out of text before it leaves rook.
class Masker {
 public:
  // Knows, besides `secrets`, the ROOK_ENV_ values, and the keys and passwords in rook's
  // environment and in the repo's .env files, since an app's log may repeat them.
  Masker(const Secrets& secrets, const std::filesystem::path& repo);

  void add(const std::string& secret) { own_.add(secret); }
  std::string mask(std::string_view text, TextKind kind = TextKind::code) const;
  std::string mask_known(std::string_view text) const;
  Value mask_known_in(const Value& value) const;

 private:
  void add_env_file(const std::filesystem::path& file);

  const Secrets& of_run_;
  Secrets own_;
};

}  // namespace rook::agent
