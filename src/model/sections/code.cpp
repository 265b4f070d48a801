#include "sections/code.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "sections/collections.h"
#include "sections/values.h"
#include "yaml/scalar.h"

namespace rook::model {
namespace {

// YAML spells some literals in ways that the language does not: `True`, `0o17`, `~`.
std::string expression_source(const Node& node) {
  if (node.is_null()) return "null";
  if (node.kind == Node::Kind::boolean) return lower_ascii(node.text);
  if (node.kind == Node::Kind::number) {
    if (const auto value = yaml::scalar_value(node)) return value->as_number().to_string();
  }
  // A block scalar ends in a line break, which nobody wants to see in a report.
  return node.text.substr(0, node.text.find_last_not_of(" \n") + 1);
}

void report_braces(Context& context, const Node& node, std::size_t index) {
  context.report_within(node, index, "'{{' does not belong in a bare expression",
                        "this value is an expression already; remove '{{' and '}}'");
}

// The first `{{` outside the expression's own string literals.
std::size_t find_braces(std::string_view source) {
  char quote = '\0';
  for (std::size_t index = 0; index < source.size(); ++index) {
    const char current = source[index];
    if (quote == '\0' && source.substr(index).starts_with("{{")) return index;
    if (current == '\\') {
      ++index;
    } else if (current == quote) {
      quote = '\0';
    } else if (quote == '\0' && (current == '"' || current == '\'')) {
      quote = current;
    }
  }
  return std::string_view::npos;
}

void report_parse_error(Context& context, const Node& node, std::size_t start,
                        const expr::ExpressionError& error) {
  const auto index = std::min(start + error.offset(), node.text.size());
  const auto hint = error.hint().empty() ? "'rook eval' lets you try an expression" : error.hint();
  context.report_within(node, index, error.what(), hint);
}

bool is_own_field(std::string_view name) {
  return name == "_name" || name == "_owner" || name == "_gone" || name == "_role";
}

}  // namespace

std::optional<expr::Expression> read_expression(Context& context, const Node* node,
                                                const Place& place) {
  if (node == nullptr) return std::nullopt;
  const bool says_null = node->is_null() && !node->text.empty();
  if (!node->has_text() && !says_null) {
    context.report_kind(*node, "an expression",
                        node->is_null() ? "for example: response.body.id"
                                        : "put an expression with brackets or ': ' in quotes");
    return std::nullopt;
  }
  const auto source = expression_source(*node);
  if (const auto braces = find_braces(source); braces != std::string_view::npos) {
    report_braces(context, *node, braces);
    return std::nullopt;
  }
  try {
    auto expression = expr::Expression::parse(source);
    context.mentions.push_back({place, node, expression.references()});
    return expression;
  } catch (const expr::ExpressionError& error) {
    report_parse_error(context, *node, 0, error);
    return std::nullopt;
  }
}

std::optional<expr::Template> read_template(Context& context, const Node* node, const Place& place,
                                            std::size_t start, std::size_t end) {
  const auto text = read_text(context, node);
  if (!text) return std::nullopt;
  try {
    auto parsed = expr::Template::parse(text->substr(start, end - start));
    auto references = parsed.references();
    for (auto& reference : references)
      reference.offset += start;
    if (!references.empty()) context.mentions.push_back({place, node, std::move(references)});
    return parsed;
  } catch (const expr::ExpressionError& error) {
    report_parse_error(context, *node, start, error);
    return std::nullopt;
  }
}

ValueTemplate read_value_template(Context& context, const Node& node, const Place& place) {
  ValueTemplate result;
  if (node.is_list()) {
    result.kind = ValueTemplate::Kind::list;
    for (const auto& item : node.items) {
      result.items.push_back(read_value_template(context, *item, place));
    }
  } else if (node.is_map()) {
    result.kind = ValueTemplate::Kind::map;
    for (const auto& [key, value] : node.entries) {
      const auto name = key->is_null() ? expr::Template::parse(key->text)
                                       : read_template(context, key.get(), place);
      result.keys.push_back(name.value_or(expr::Template()));
      result.items.push_back(read_value_template(context, *value, place));
    }
  } else if (node.text.find("{{") != std::string::npos) {
    result.kind = ValueTemplate::Kind::text;
    result.text = read_template(context, &node, place).value_or(expr::Template());
  } else {
    result.constant = read_value(context, node);
  }
  return result;
}

Named<expr::Expression> read_field_expressions(Context& context, const Node* node,
                                               const Place& place) {
  Named<expr::Expression> fields;
  for (const auto& entry : declarations_in(context, node, "{id: response.body.id}")) {
    if (is_own_field(entry.name())) {
      context.report(*entry.key, fmt::format("rook sets the field '{}' itself", entry.name()),
                     "choose another name");
    }
    const auto expression = read_expression(context, entry.value.get(), place.after_response());
    fields.emplace_back(entry.name(), expression.value_or(expr::Expression()));
  }
  return fields;
}

}  // namespace rook::model
