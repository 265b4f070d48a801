#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rook::regression {

enum class Syntax : std::uint8_t { python, javascript };

struct Token {
  enum class Kind : std::uint8_t {
    word,    // A name or a number.
    text,    // A string or a pattern, spelled in one way whatever its quotes.
    symbol,  // Punctuation, or a keyword that stands before or between operands.
    open,
    close,
    group,   // Brackets with all that they hold.
    layout,  // The end of a statement, or a change of indentation.
  };

  Kind kind;
  std::string text;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
  bool ends_operand() const {
    return kind == Kind::word || kind == Kind::text || kind == Kind::close || kind == Kind::group;
  }
};

using Tokens = std::vector<Token>;

// These take any text: what is not code still gives tokens, only not those of any code.
Tokens read_python(std::string_view code);
Tokens read_javascript(std::string_view code);

// Whether parentheses around `inside` change nothing. `before` is what stands to their left within
// the same brackets, and `after` the next token, if any.
bool groups_nothing(Syntax syntax, const Tokens& before, const Tokens& inside, const Token* after,
                    bool is_in_brackets);

}  // namespace rook::regression
