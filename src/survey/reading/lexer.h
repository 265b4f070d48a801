#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reading/file_kind.h"

namespace rook::survey {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool holds(std::size_t offset) const { return offset >= begin && offset < end; }
  bool operator==(const Span&) const = default;
};

// Offsets in both texts are those of the file.
struct Lexed {
  std::string text;            // With comments and docstrings blanked.
  std::string shape;           // With the insides of literals blanked too.
  std::vector<Span> literals;  // Strings and regular expressions, with their quotes.
};

Lexed lex(std::string_view source, Language language);

}  // namespace rook::survey
