#include "description/values.h"

#include <algorithm>

#include "description/numbers.h"
#include "description/texts.h"
#include "rook/model/draft.h"

namespace rook::mapper {
namespace {

using openapi::Schema;
using Type = Schema::Type;

// Schemas may hold themselves, or each other so often that a whole value would never end.
constexpr int max_depth = 8;
constexpr int max_values = 150;
constexpr int max_items = 10;
constexpr std::size_t max_choices = 12;

Value choice_value(const std::string& name, std::vector<Value> choices, const Schema& schema,
                   Params& params) {
  const auto usual = std::ranges::find(choices, schema.default_value.value_or(Value()));
  if (usual != choices.end()) std::rotate(choices.begin(), usual, usual + 1);
  choices.resize(std::min(choices.size(), max_choices));
  if (choices.size() == 1) return literal_value(choices.front());
  return params.add_value({.name = name, .kind = model::Param::Kind::choice, .choices = choices});
}

// For a field that has a name but no type, as when it was found in the source.
bool sounds_numeric(const std::string& name) {
  const auto stems = stems_of(name);
  return !stems.empty() &&
         (is_quantity({stems.back()}) ||
          is_among(stems.back(), "count seat rating star percent point age limit hour minute"));
}

}  // namespace

const Schema& concrete(const Schema& schema) {
  const auto* chosen = &schema;
  for (int depth = 0; depth < max_depth; ++depth) {
    if (chosen->alternatives.empty() || !chosen->properties.empty()) break;
    chosen = chosen->alternatives.front();
  }
  return *chosen;
}

bool is_scalar(const Schema& schema) {
  return concrete(schema).type != Type::object && concrete(schema).type != Type::array;
}

Value ValueMaker::make(const Field& field) {
  ++made_;
  if (auto value = known ? known(field) : std::nullopt) return *value;
  const auto& schema = concrete(*field.schema);
  if (is_scalar(schema)) return make_scalar(field.name, schema);
  if (depth_ == max_depth || made_ > max_values) {
    return schema.type == Type::array ? Value(Value::List()) : Value(Value::Map());
  }
  ++depth_;
  auto value = schema.type == Type::array ? make_array(field, schema) : make_object(field, schema);
  --depth_;
  return value;
}

Value ValueMaker::make_object(const Field& field, const Schema& schema) {
  const auto& whole = *field.schema;
  Value::Map map;
  std::set<std::string> done;
  std::vector<const Schema*> parts{&schema};
  if (!whole.variants.empty()) {
    const auto& [tag, variant] = whole.variants.front();
    map.emplace_back(model::literal_template(whole.discriminator), model::literal_template(tag));
    done.insert(whole.discriminator);
    parts = {&whole, &concrete(*variant)};
  } else if (!schema.alternatives.empty()) {
    parts.push_back(&concrete(*schema.alternatives.front()));
  }

  for (const auto* part : parts) {
    const bool requires_nothing = std::ranges::none_of(part->properties, [](const auto& property) {
      return property.required && !property.schema->read_only;
    });
    for (const auto& [name, property, required] : part->properties) {
      if (property->read_only || made_ > max_values || !done.insert(name).second) continue;
      const Field member{name, property, required, field.name, requires_nothing};
      if (required || (wants && wants(member))) {
        map.emplace_back(model::literal_template(name), make(member));
      }
    }
  }
  return map;
}

Value ValueMaker::make_array(const Field& field, const Schema& schema) {
  static const Schema any_item;
  const int fewest = schema.min_length.value_or(mentions(field.name, "option choice") ? 2 : 0);
  const int wanted = std::max(depth_ <= 2 ? items : 1, fewest);
  const int count = std::min({wanted, schema.max_length.value_or(max_items), max_items});
  Field item = field;
  item.is_item = true;
  item.schema = schema.items != nullptr ? schema.items : &any_item;
  Value::List list;
  for (int index = 0; index < count; ++index)
    list.push_back(make(item));
  return list;
}

Value ValueMaker::make_scalar(const std::string& name, const Schema& schema) {
  if (!schema.choices.empty() && !is_address(name, schema)) {
    return choice_value(name, schema.choices, schema, params_);
  }
  if (schema.type == Type::boolean) {
    if (mentions(name, "term agree consent tos")) return true;
    return choice_value(name, {false, true}, schema, params_);
  }
  const bool is_number = schema.type == Type::integer || schema.type == Type::number;
  if (is_number) return number_value(name, schema, params_);
  if (schema.type == Type::unknown && sounds_numeric(name)) {
    return number_value(name, {.type = Type::integer}, params_);
  }
  return text_value(name, schema, params_);
}

}  // namespace rook::mapper
