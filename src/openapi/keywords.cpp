#include "keywords.h"

#include <algorithm>
#include <limits>
#include <map>

#include "rook/support/text.h"

namespace rook::openapi {
namespace {

using Type = Schema::Type;

void apply_type(Schema& schema, const Node& node) {
  static const std::map<std::string, Type> types{
      {"object", Type::object},   {"array", Type::array},   {"string", Type::string},
      {"integer", Type::integer}, {"number", Type::number}, {"boolean", Type::boolean},
      {"file", Type::string},     {"int", Type::integer},   {"float", Type::number}};
  auto type = Type::unknown;
  for (const auto& written : node["type"].texts()) {
    const auto word = lower_ascii(written);
    const auto found = types.find(word);
    if (type == Type::unknown && found != types.end()) type = found->second;
    if (word == "null") schema.nullable = true;
    if (word == "file") schema.format = "binary";
  }
  if (type != Type::unknown) schema.type = type;
}

// Of two bounds the tighter counts, as both must hold.
void tighten(std::optional<Number>& bound, bool& excluded, const Node& inclusive,
             const Node& exclusive, int inward) {
  const auto offer = [&](const std::optional<Number>& number, bool excludes) {
    if (!number) return;
    const bool tighter = !bound || (inward > 0 ? *number > *bound : *number < *bound);
    if (tighter || *number == *bound) excluded = excludes || (!tighter && excluded);
    if (tighter) bound = number;
  };
  // Before 3.1 the exclusive keyword is a flag, and from then on a bound of its own.
  offer(inclusive.number(), exclusive.is_true());
  offer(exclusive.number(), true);
}

void apply_length(std::optional<int>& length, const Node& node) {
  constexpr std::int64_t largest = std::numeric_limits<int>::max();
  const auto number = node.number();
  if (!number || number->sign() < 0) return;
  length = static_cast<int>(std::min(number->floor().to_int().value_or(largest), largest));
}

void apply_values(Schema& schema, const Node& node) {
  if (node["const"]) schema.choices = {node["const"].value()};
  if (node["enum"].is_list()) schema.choices.clear();
  for (const auto& choice : node["enum"].items()) {
    if (choice) schema.choices.push_back(choice.value());
    if (!choice) schema.nullable = true;
  }
  if (node["default"]) schema.default_value = node["default"].value();
  const auto examples = node["examples"].items();
  if (!examples.empty() && examples.front()) schema.example = examples.front().value();
  if (node["example"]) schema.example = node["example"].value();
}

void apply_text(std::string& text, const Node& node) {
  if (node) text = node.text();
}

}  // namespace

void apply_keywords(Schema& schema, const Node& node) {
  apply_type(schema, node);
  apply_text(schema.description, node["description"]);
  apply_text(schema.format, node["format"]);
  apply_text(schema.pattern, node["pattern"]);
  if (node["contentMediaType"].text() == "application/octet-stream") schema.format = "binary";
  schema.nullable |= node["nullable"].is_true() || node["x-nullable"].is_true();
  schema.read_only |= node["readOnly"].is_true();
  schema.write_only |= node["writeOnly"].is_true();
  tighten(schema.minimum, schema.excludes_minimum, node["minimum"], node["exclusiveMinimum"], 1);
  tighten(schema.maximum, schema.excludes_maximum, node["maximum"], node["exclusiveMaximum"], -1);
  if (const auto step = node["multipleOf"].number(); step && step->sign() > 0) {
    schema.multiple_of = step;
  }
  apply_length(schema.min_length, node["minLength"]);
  apply_length(schema.min_length, node["minItems"]);
  apply_length(schema.max_length, node["maxLength"]);
  apply_length(schema.max_length, node["maxItems"]);
  apply_values(schema, node);
}

void settle_type(Schema& schema) {
  if (schema.type != Type::unknown) return;
  if (!schema.properties.empty() || schema.additional != nullptr) {
    schema.type = Type::object;
  } else if (schema.items != nullptr) {
    schema.type = Type::array;
  } else if (!schema.choices.empty()) {
    schema.type = type_of(schema.choices.front());
  } else if (schema.example && schema.alternatives.empty()) {
    schema.type = type_of(*schema.example);
  }
}

Type type_of(const Value& value) {
  if (value.is_map()) return Type::object;
  if (value.is_list()) return Type::array;
  if (value.is_text()) return Type::string;
  if (value.is_bool()) return Type::boolean;
  if (value.is_null()) return Type::unknown;
  return value.as_number().is_integer() ? Type::integer : Type::number;
}

}  // namespace rook::openapi
