#include "rook/support/secret_names.h"

#include <algorithm>

#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook {

bool names_credential(std::string_view name) {
  static const auto endings = split(
      "token tokens secret secrets password passwd passphrase key credential credentials auth");
  const std::string lower = lower_ascii(std::string(name));
  return std::ranges::any_of(split(lower, "_-."), [](std::string_view word) {
    return is_among(word, "pass pat jwt cookie") ||
           std::ranges::any_of(endings, [&](auto ending) { return word.ends_with(ending); });
  });
}

bool sounds_secret(std::string_view name) {
  static const auto parts = split("token secret pass pwd key credential dsn jwt");
  const std::string lower = lower_ascii(std::string(name));
  return names_credential(name) || std::ranges::any_of(parts, [&](std::string_view part) {
           return lower.find(part) != std::string::npos;
         });
}

}  // namespace rook
