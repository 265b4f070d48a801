#include "sections/values.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "yaml/scalar.h"

namespace rook::model {

std::optional<std::string> read_text(Context& context, const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (node->has_text()) return node->text;
  context.report_kind(*node, "text",
                      node->is_null() ? R"(give it a value; "" is empty text)"
                                      : "if it is meant as text, put it in quotes");
  return std::nullopt;
}

std::optional<bool> read_bool(Context& context, const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (node->kind == Node::Kind::boolean) return yaml::scalar_value(*node)->as_bool();
  context.report_kind(*node, "true or false", "write one of those two, without quotes");
  return std::nullopt;
}

std::optional<Number> read_number(Context& context, const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (node->kind != Node::Kind::number) {
    context.report_kind(*node, "a number", "write it in digits, without quotes or a unit");
    return std::nullopt;
  }
  const auto value = read_value(context, *node);
  return value.is_number() ? std::optional(value.as_number()) : std::nullopt;
}

std::optional<int> read_int(Context& context, const Node* node, int low, int high) {
  const auto number = read_number(context, node);
  if (!number) return std::nullopt;
  const auto whole = number->to_int();
  if (whole && low <= *whole && *whole <= high) return static_cast<int>(*whole);
  context.report(*node, fmt::format("{} is not allowed here", node->text),
                 fmt::format("write a whole number from {} to {}", low, high));
  return std::nullopt;
}

std::optional<std::string> read_word(Context& context, const Node* node, Words words,
                                     std::string_view what) {
  if (node == nullptr) return std::nullopt;
  if (std::ranges::count(words, node->text) != 0 && node->has_text()) return node->text;
  const auto hint = suggest(node->text, {words.begin(), words.end()});
  if (node->has_text()) {
    context.report(*node, fmt::format("unknown {} '{}'", what, node->text), hint);
  } else {
    context.report_kind(*node, "one word", hint);
  }
  return std::nullopt;
}

Value read_value(Context& context, const Node& node) {
  if (node.is_list()) {
    Value::List list;
    for (const auto& item : node.items)
      list.push_back(read_value(context, *item));
    return list;
  }
  if (node.is_map()) {
    Value::Map map;
    for (const auto& entry : node.entries) {
      map.emplace_back(entry.name(), read_value(context, *entry.value));
    }
    return map;
  }
  if (auto scalar = yaml::scalar_value(node)) return *scalar;
  context.report(node, fmt::format("{} is not a number that rook can hold", node.text),
                 "if it is meant as text, put it in quotes");
  return {};
}

}  // namespace rook::model
