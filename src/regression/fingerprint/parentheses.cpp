#include <algorithm>
#include <array>
#include <ranges>

#include "token.h"
#include "words.h"

namespace rook::regression {
namespace {

using Kind = Token::Kind;

// How tightly a token binds. What is no operator, such as `return` or `:`, binds nothing.
using Level = int;
constexpr Level none = -1;
constexpr Level comma = 0;
constexpr Level sign = 15;
constexpr Level postfix = 18;

// The index is the level.
using Levels = std::array<std::string_view, postfix>;
constexpr Levels python_levels{",",          "for yield := as",
                               "lambda",     "if",
                               "or",         "and",
                               "not",        "in is < <= > >= == !=",
                               "",           "|",
                               "^",          "&",
                               "<< >>",      "+ -",
                               "* / // % @", "~",
                               "**",         "await"};
constexpr Levels javascript_levels{",",
                                   "yield",
                                   "= += -= *= /= %= ||= &&= ?\?= =>",
                                   "?",
                                   "|| ??",
                                   "&&",
                                   "|",
                                   "^",
                                   "&",
                                   "== != === !==",
                                   "< <= > >= in instanceof",
                                   "<< >> >>>",
                                   "",
                                   "+ -",
                                   "* / %",
                                   "! ~ ++ -- await typeof void delete",
                                   "**",
                                   "new"};

Level level_of(Syntax syntax, const Token& token) {
  if (token.kind != Kind::symbol) return none;
  const Levels& levels = syntax == Syntax::python ? python_levels : javascript_levels;
  const auto* found = std::ranges::find_if(
      levels, [&](std::string_view symbols) { return is_listed(token.text, symbols); });
  return found == levels.end() ? none : static_cast<Level>(found - levels.begin());
}

Level level_at(Syntax syntax, const Tokens& tokens, std::size_t index) {
  const bool is_prefix = index == 0 || !tokens[index - 1].ends_operand();
  if (is_prefix && (tokens[index].is("-") || tokens[index].is("+"))) return sign;
  return level_of(syntax, tokens[index]);
}

Level loosest_in(Syntax syntax, const Tokens& tokens) {
  Level loosest = postfix;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Level level = level_at(syntax, tokens, index);
    if (level != none) loosest = std::min(loosest, level);
  }
  return loosest;
}

// Whether a `for` still waits for its `in`, which then compares nothing.
bool is_in_loop_head(const Tokens& tokens, std::size_t count) {
  while (count-- > 0) {
    if (tokens[count].is("for")) return true;
    if (tokens[count].is("in") || tokens[count].kind == Kind::layout) break;
  }
  return false;
}

Level level_before(Syntax syntax, const Tokens& before) {
  if (before.empty()) return none;
  const std::size_t last = before.size() - 1;
  const Token& token = before[last];
  const bool starts_statement = last == 0 || before[last - 1].kind == Kind::layout;
  if (token.is("if") && starts_statement) return none;
  if (token.is("in") && is_in_loop_head(before, last)) return none;
  if (token.is("?") || token.is("for")) return none;
  if (token.is("=>") || (syntax == Syntax::javascript && token.is("="))) return comma;
  return level_at(syntax, before, last);
}

Level level_after(Syntax syntax, const Tokens& before, const Token* after) {
  if (after == nullptr) return none;
  const bool indexes_or_calls = after->kind == Kind::open && after->text != "{";
  if (indexes_or_calls || after->is(".") || after->is("?.")) return postfix;
  if (after->is("in") && is_in_loop_head(before, before.size())) return none;
  // `a not in b`
  if (after->is("not")) return level_of(syntax, {Kind::symbol, "in"});
  return level_of(syntax, *after);
}

// `assert (a, b)` is always true.
bool is_in_assertion(const Tokens& before) {
  for (const Token& token : before | std::views::reverse) {
    if (token.is("assert")) return true;
    if (token.kind == Kind::layout) break;
  }
  return false;
}

}  // namespace

bool groups_nothing(Syntax syntax, const Tokens& before, const Tokens& inside, const Token* after,
                    bool is_in_brackets) {
  if (inside.empty()) return false;
  const Level level = loosest_in(syntax, inside);
  const Level left = level_before(syntax, before);
  const Level right = level_after(syntax, before, after);
  if (level == comma) {
    return syntax == Syntax::python && !is_in_brackets && left == none && right == none &&
           !is_in_assertion(before);
  }
  // Python chains comparisons, and these do not group from the left.
  const bool groups_otherwise =
      after != nullptr && (after->is("**") || after->is("?") || after->is("if") ||
                           right == level_of(syntax, {Kind::symbol, "in"}));
  return level > left && (level > right || (level == right && !groups_otherwise));
}

}  // namespace rook::regression
