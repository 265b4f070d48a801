#include "rook/support/shell_word.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "rook/support/lines.h"
#include "rook/support/process.h"

namespace rook {

std::string shell_word(const std::string& text) {
  const auto is_safe = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 ||
           std::string_view("_-./:").find(static_cast<char>(symbol)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return text;
  if (on_one_line(text) == text) return shell_quote(text);

  // What a terminal would act on, or could not show, is spelled out for the shell.
  std::string spelled = "$'";
  for (const unsigned char byte : text) {
    spelled +=
        is_safe(byte) ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return spelled + "'";
}

}  // namespace rook
