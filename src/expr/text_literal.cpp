#include "text_literal.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>

#include "rook/expr/expression.h"
#include "rook/support/text.h"

namespace rook::expr {
namespace {

bool starts_with_quote(std::string_view text) {
  return text.starts_with('\'') || text.starts_with('"');
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int continuations = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const std::uint32_t length_mark = 0xFF80U >> continuations;
  text += static_cast<char>(length_mark | (code >> (6 * continuations)));
  for (int remaining = continuations - 1; remaining >= 0; --remaining) {
    text += static_cast<char>(0x80U | ((code >> (6 * remaining)) & 0x3FU));
  }
}

// How an escape spells a character's code.
struct CodeFormat {
  std::size_t prefix_size;
  std::size_t digit_count;
  int base;
};

std::optional<CodeFormat> code_format(char letter) {
  if (letter == 'x' || letter == 'X') return CodeFormat{2, 2, 16};
  if (letter == 'u') return CodeFormat{2, 4, 16};
  if (letter == 'U') return CodeFormat{2, 8, 16};
  if (letter >= '0' && letter <= '3') return CodeFormat{1, 3, 8};
  return std::nullopt;
}

// Appends what the escape at `offset` stands for, and gives its length.
std::size_t read_escape(std::string_view source, std::size_t offset, std::string& text) {
  constexpr std::string_view letters = "abfnrtv\\?\"'`";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\?\"'`";
  const auto escape = source.substr(offset);
  if (const auto position = letters.find(escape[1]); position != std::string_view::npos) {
    text += meanings[position];
    return 2;
  }
  const auto format = code_format(escape[1]);
  if (!format) {
    throw ExpressionError(
        fmt::format("unknown escape '{}'", escape.substr(0, character_offset(escape, 2))), offset,
        R"(double the backslash, or use raw text, as in r'\d+')");
  }

  const auto digits = escape.substr(format->prefix_size, format->digit_count);
  std::uint32_t code = 0;
  const auto read =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, format->base);
  if (static_cast<std::size_t>(read.ptr - digits.data()) != format->digit_count) {
    throw ExpressionError(fmt::format("this escape needs {} {} digits", format->digit_count,
                                      format->base == 8 ? "octal" : "hexadecimal"),
                          offset);
  }
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
    throw ExpressionError("this escape names no Unicode character", offset);
  }
  append_utf8(text, code);
  return format->prefix_size + format->digit_count;
}

}  // namespace

bool starts_text_literal(std::string_view rest) {
  if (rest.starts_with('r') || rest.starts_with('R')) rest.remove_prefix(1);
  return starts_with_quote(rest);
}

std::string read_text_literal(std::string_view source, std::size_t& offset) {
  const auto start = offset;
  const bool raw = !starts_with_quote(source.substr(offset));
  if (raw) ++offset;
  const bool triple = source.substr(offset).starts_with(std::string(3, source[offset]));
  const auto quote = source.substr(offset, triple ? 3 : 1);
  offset += quote.size();

  std::string text;
  while (!source.substr(offset).starts_with(quote)) {
    if (offset == source.size() ||
        (!triple && (source[offset] == '\n' || source[offset] == '\r'))) {
      throw ExpressionError("this quote is never closed", start,
                            fmt::format("end the text with {}", quote));
    }
    if (!raw && source[offset] == '\\' && offset + 1 < source.size()) {
      offset += read_escape(source, offset, text);
    } else {
      text += source[offset++];
    }
  }
  offset += quote.size();
  return text;
}

}  // namespace rook::expr
