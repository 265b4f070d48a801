#include "show.h"

#include <fmt/format.h>

#include <algorithm>

#include "lexer.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::expr {
namespace {

constexpr std::size_t max_shown_characters = 2000;
// Nothing heavier can be short enough, so it need not be written out to see.
constexpr std::size_t max_shown_weight = 64 * max_shown_characters;

std::string describe_long(const Value& value) {
  if (value.is_list()) return "a list of " + counted(value.as_list().size(), "item");
  if (value.is_map()) return "a map of " + counted(value.as_map().size(), "field");
  if (value.is_text())
    return "a text of " + counted(count_characters(value.as_text()), "character");
  return "a very long number";
}

// Whether " = value" after the source would seem to belong to its last part only.
bool needs_parentheses(const Node& node) {
  if (node.kind == Node::Kind::conditional) return true;
  return node.operation >= Operation::logical_or && node.operation <= Operation::in;
}

}  // namespace

std::string show(const Value& value) {
  if (value.weight() > max_shown_weight) return describe_long(value);
  std::string json = to_spaced_json(value);
  const auto length = count_characters(value.is_text() ? value.as_text() : json);
  if (length > max_shown_characters) return describe_long(value);
  return json;
}

std::string show_source(std::string_view source, const Node& node) {
  const auto part = source.substr(node.begin, node.end - node.begin);
  if (part.find('\n') == std::string_view::npos) return std::string(part);
  std::string line;
  std::size_t previous_end = 0;
  Lexer lexer(part);
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    if (token.offset > previous_end && !token.is(".")) line += ' ';
    line += token.text;
    previous_end = token.end();
  }
  return line;
}

std::string show_with_source(std::string_view source, const Node& node, const Value& value) {
  if (is_spelled_out(node)) return show(value);
  const auto text = show_source(source, node);
  if (needs_parentheses(node)) return fmt::format("({}) = {}", text, show(value));
  return fmt::format("{} = {}", text, show(value));
}

bool is_spelled_out(const Node& node) {
  const bool only_groups = node.kind == Node::Kind::list || node.kind == Node::Kind::map ||
                           node.operation == Operation::negate;
  return node.kind == Node::Kind::literal ||
         (only_groups && std::ranges::all_of(node.children, is_spelled_out));
}

}  // namespace rook::expr
