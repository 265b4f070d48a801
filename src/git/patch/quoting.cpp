#include "patch/quoting.h"

#include <fmt/format.h>

#include <charconv>

namespace rook::git {
namespace {

constexpr std::string_view escaped = "\a\b\t\n\v\f\r\"\\";
constexpr std::string_view letters = "abtnvfr\"\\";
constexpr std::size_t octal_digits = 3;

// `text` starts after the backslash.
char take_escape(std::string_view& text) {
  unsigned code = 0;
  const std::string_view digits = text.substr(0, octal_digits);
  const char* end = std::from_chars(digits.begin(), digits.end(), code, 8).ptr;
  if (end != digits.begin()) {
    text.remove_prefix(static_cast<std::size_t>(end - digits.begin()));
    return static_cast<char>(code);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  const std::size_t known = letters.find(letter);
  return known == std::string_view::npos ? letter : escaped[known];
}

}  // namespace

std::string quote_name(std::string_view name) {
  std::string quoted;
  for (const char byte : name) {
    if (const std::size_t known = escaped.find(byte); known != std::string_view::npos) {
      quoted += {'\\', letters[known]};
    } else if (static_cast<unsigned char>(byte) < ' ') {
      quoted += fmt::format("\\{:03o}", static_cast<int>(byte));
    } else {
      quoted += byte;
    }
  }
  return quoted == name ? quoted : '"' + quoted + '"';
}

std::string take_quoted_name(std::string_view& text) {
  std::string name;
  text.remove_prefix(1);
  while (!text.empty()) {
    const char byte = text.front();
    text.remove_prefix(1);
    if (byte == '"') break;
    name += byte == '\\' && !text.empty() ? take_escape(text) : byte;
  }
  return name;
}

}  // namespace rook::git
