#include <algorithm>

#include "rook/value/fields.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_free_form(const Value& schema) {
  if (allows_type(schema, "object")) {
    const Value others = field(schema, "additionalProperties");
    const bool is_open = others.is_map() || others == Value(true);
    return is_open || (others.is_null() && map_in(schema, "properties").empty());
  }
  if (allows_type(schema, "array")) return schema.find("items") == nullptr;
  if (!schema.is_map() || schema.find("allOf") != nullptr) return true;
  return std::ranges::none_of(schema.as_map(), [](const auto& keyword) {
    return is_among(keyword.first, {"type", "enum", "const", "anyOf", "oneOf", "$ref"});
  });
}

class Tightener {
 public:
  explicit Tightener(Strictness strictness) : strictness_(strictness) {}

  Value tighten(const Value& schema) {
    if (is_free_form(schema)) {
      is_possible_ = false;
      return schema;
    }
    if (const Value* target = schema.find("$ref")) return Value::Map{{"$ref", *target}};

    Value::Map strict;
    for (const auto& [keyword, value] : schema.as_map()) {
      if (keeps(keyword)) strict.emplace_back(keyword, value);
      if (keyword == "items") strict.emplace_back(keyword, tighten(value));
      if (is_among(keyword, {"$defs", "definitions"})) strict.emplace_back(keyword, each(value));
    }
    Value::List members = alternatives(schema);
    for (Value& member : members)
      member = tighten(member);
    if (!members.empty()) strict.emplace_back("anyOf", members);
    if (allows_type(schema, "object")) close_object(schema, strict);
    return strict;
  }

  bool is_possible() const { return is_possible_; }

 private:
  // What is left out here is still in the prompt, and is checked on the answer.
  bool keeps(std::string_view keyword) const {
    return is_among(keyword, {"type", "enum", "const", "description"}) ||
           (strictness_ == Strictness::openai &&
            is_among(keyword, {"minimum", "maximum", "minItems", "maxItems"}));
  }

  Value each(const Value& definitions) {
    Value::Map strict = definitions.as_map();
    for (auto& [name, definition] : strict)
      definition = tighten(definition);
    return strict;
  }

  void close_object(const Value& schema, Value::Map& strict) {
    Value::Map properties = map_in(schema, "properties");
    Value::List required;
    for (auto& [name, property] : properties) {
      property = tighten(property);
      const bool is_optional = !requires_property(schema, name);
      if (is_optional && strictness_ == Strictness::anthropic) continue;
      required.emplace_back(name);
      if (is_optional && !allows_type(property, "null")) {
        const Value null = Value::Map{{"type", "null"}};
        property = Value::Map{{"anyOf", Value::List{property, null}}};
      }
    }
    strict.emplace_back("properties", properties);
    strict.emplace_back("required", required);
    strict.emplace_back("additionalProperties", false);
  }

  Strictness strictness_;
  bool is_possible_ = true;
};

Value drop_nulls(const Value& value, const Value& part, const Value& root) {
  const Value schema = resolve(part, root);
  for (const Value& alternative : alternatives(schema)) {
    Value candidate = drop_nulls(value, alternative, root);
    Value standalone = resolve(alternative, root);
    for (const char* keyword : {"$defs", "definitions"}) {
      standalone = with_field(standalone, keyword, field(root, keyword));
    }
    if (misfits(candidate, standalone).empty()) return candidate;
  }
  if (value.is_list()) {
    Value::List items = value.as_list();
    for (Value& item : items)
      item = drop_nulls(item, field(schema, "items"), root);
    return items;
  }
  if (!value.is_map()) return value;

  const Value properties = field(schema, "properties");
  Value::Map kept;
  for (const auto& [name, member] : value.as_map()) {
    const Value* property = properties.find(name);
    if (property == nullptr) {
      kept.emplace_back(name, member);
    } else if (!member.is_null() || requires_property(schema, name)) {
      kept.emplace_back(name, drop_nulls(member, *property, root));
    }
  }
  return kept;
}

}  // namespace

std::optional<Value> strict_schema(const Value& schema, Strictness strictness) {
  Tightener tightener(strictness);
  Value strict = tightener.tighten(schema);
  if (!tightener.is_possible()) return std::nullopt;
  return strict;
}

Value without_null_options(const Value& value, const Value& schema) {
  return drop_nulls(value, schema, schema);
}

}  // namespace rook::agent
