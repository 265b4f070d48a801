#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "rook/value/value.h"

namespace rook::expr {

struct Token {
  enum class Kind : std::uint8_t { end, word, literal, symbol };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  Value value;  // Of a number or a quoted text.

  std::size_t end() const { return offset + text.size(); }
  bool is(std::string_view spelling) const { return text == spelling; }
};

// Cuts an expression into tokens. Throws ExpressionError.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}
  // Starts inside a template's `{{`. There `}}` also ends a comment.
  static Lexer in_template(std::string_view source, std::size_t offset);

  // A character that the language has no use for comes out as a symbol, for the parser to refuse.
  Token next();

 private:
  char peek(std::size_t ahead = 0) const;
  void skip_while(bool (*belongs)(char));
  void skip_spaces_and_comments();
  Number read_hexadecimal();
  Number read_decimal();
  void skip_symbol();

  std::string_view source_;
  std::size_t offset_ = 0;
  bool in_template_ = false;
};

}  // namespace rook::expr
