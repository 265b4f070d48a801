#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "infer/text/words.h"

// Source code in any common language, read only as far as they are all alike.
namespace rook::lawmaker::infer {

struct Token {
  enum class Kind : std::uint8_t { name, number, text, symbol };

  Kind kind = Kind::symbol;
  std::string text;

  bool is_name() const { return kind == Kind::name; }
  bool is(std::string_view spelling) const { return kind != Kind::text && text == spelling; }
  bool is_any(std::initializer_list<std::string_view> spellings) const;
  bool opens() const { return is_any({"(", "[", "{"}); }
  bool closes() const { return is_any({")", "]", "}"}); }
};

using Tokens = std::span<const Token>;
using Spellings = std::initializer_list<std::string_view>;

// Appends the tokens of code that has no comments. `row["x"]`, `row.get("x")`, `row?.x` and
// `row->x` all become `row.x`.
void tokenise(std::string_view code, std::vector<Token>& tokens);

// The first of these that is outside all brackets.
std::optional<std::size_t> find_outside(Tokens tokens, Spellings spellings);
std::vector<Tokens> split_outside(Tokens tokens, Spellings separators);
// What the bracket at `open` holds, or the rest if it is never closed.
Tokens bracketed(Tokens tokens, std::size_t open);
// Without brackets around the whole, or a semicolon after it.
Tokens unwrapped(Tokens tokens);
bool has_any(Tokens tokens, Spellings spellings);
bool is_zero(Tokens tokens);
Phrase phrase_of(Tokens tokens);

// `a ? b : c`, or `b if a else c`.
struct Choice {
  Tokens condition;
  Tokens first;
  Tokens second;
};

std::optional<Choice> as_choice(Tokens tokens);

// The end of a chain such as `loan.book.copies`, as keys.
struct Access {
  std::string receiver;  // Empty for a bare name.
  std::string key;
};

// `tags.length` and `total.toFixed()` count as accesses to `tags` and `total` too.
std::vector<Access> accesses_in(Tokens tokens);

}  // namespace rook::lawmaker::infer
