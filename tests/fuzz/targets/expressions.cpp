#include <optional>

#include "rook/expr/ast.h"
#include "rook/expr/template.h"
#include "rook/model/draft.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "targets.h"

namespace rook::fuzz {
namespace {

using expr::Expression;
using expr::ExpressionError;
using expr::Template;

// Anything larger may be refused, when it is written out, for its length or depth alone.
constexpr std::size_t small_bytes = 90;

const expr::Scope& sample_scope() {
  static const Value names = parse_json({"names.json", R"({
    "order": {"id": 7, "paid": 19.99, "total": "12.50", "note": null, "open": true,
              "lines": [{"price": 5, "qty": 2}, {"price": 0.1, "qty": -3}]},
    "name": "Zoë 订单🙂", "big": 92233720368547758080, "none": []})"});
  static const expr::Scope scope = [] {
    expr::Scope filled;
    filled.set_midnight(1'700'006'400);
    for (const auto& [name, value] : names.as_map()) {
      filled.bind(name, value);
    }
    return filled;
  }();
  return scope;
}

// Empty if the work is refused, which must be at a place in the source.
template <typename Work>
auto unless_refused(std::string_view source, Work work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const ExpressionError& error) {
    require(error.offset() <= source.size(), "an error points into the source");
    return std::nullopt;
  }
}

void check_extent(const expr::Node& node, std::size_t begin, std::size_t end) {
  require(begin <= node.begin && node.begin <= node.end && node.end <= end,
          "a node lies within its parent");
  for (const expr::Node& child : node.children) {
    check_extent(child, node.begin, node.end);
  }
}

void check_literal(const Value& value) {
  const std::string json = to_json(value);
  require(!find_invalid_utf8(json), "evaluation gives valid UTF-8");
  // A third, for one, is rounded when it is written.
  if (json.size() > small_bytes || try_parse_json(json) != value) return;
  require(Expression::parse(model::literal_expression(value)).evaluate(sample_scope()) == value,
          "a value that is written as an expression reads back the same");
}

}  // namespace

void try_expression(std::string_view input) {
  const auto expression = unless_refused(input, [&] { return Expression::parse(input); });
  if (!expression) return;
  check_extent(expression->root(), 0, input.size());
  for (const expr::Reference& reference : expression->references()) {
    require(input.substr(reference.offset).starts_with(reference.path.at(0)),
            "a reference points at its name");
  }

  const auto value = unless_refused(input, [&] { return expression->evaluate(sample_scope()); });
  expression->explain(sample_scope());
  if (!value || find_invalid_utf8(input)) return;
  check_literal(*value);
  if (input.size() > small_bytes) return;
  const auto bracketed = Expression::parse("(" + std::string(input) + "\n)");
  require(bracketed.evaluate(sample_scope()) == *value, "brackets change no value");
}

void try_template(std::string_view input) {
  const std::string text = to_valid_utf8(std::string(input.substr(0, small_bytes)));
  require(Template::parse(model::literal_template(text)).render(sample_scope()) == text,
          "any text can be written as a template");

  const auto parsed = unless_refused(input, [&] { return Template::parse(input); });
  if (!parsed) return;
  for (const Template::Part& part : parsed->parts()) {
    const std::string& source = part.expression ? part.expression->source() : part.text;
    require(input.substr(part.offset).starts_with(source), "a part points at its source");
  }
  const auto value = unless_refused(input, [&] { return parsed->evaluate(sample_scope()); });
  if (!value) return;
  require(parsed->render(sample_scope()) == to_plain_text(*value),
          "a template renders as its value");
}

}  // namespace rook::fuzz
