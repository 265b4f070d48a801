#include "rook/support/shell_word.h"

#include <algorithm>
#include <cctype>

#include "rook/support/process.h"

namespace rook {

std::string shell_word(const std::string& text) {
  const auto is_safe = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 ||
           std::string_view("_-./:").find(static_cast<char>(symbol)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_safe) ? text : shell_quote(text);
}

}  // namespace rook
