#include "infer/traffic/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "infer/text/vocabulary.h"
#include "rook/model/draft.h"

namespace rook::lawmaker::infer {
namespace {

using Kind = Field::Kind;

constexpr std::size_t deepest_field = 3;
constexpr std::size_t most_fields = 80;
constexpr std::size_t most_values = 16;
constexpr std::size_t most_schemas = 200;

Kind kind_of(const Value& value) {
  if (value.is_text()) return Number::parse(value.as_text()) ? Kind::number : Kind::text;
  if (value.is_number()) return Kind::number;
  if (value.is_bool()) return Kind::flag;
  return value.is_list() ? Kind::list : Kind::mixed;
}

void discover(const Value& value, std::vector<std::string>& path, std::vector<Field>& fields) {
  if (value.is_map()) {
    for (const auto& [name, member] : value.as_map()) {
      if (name.starts_with('_') || path.size() == deepest_field) continue;
      path.push_back(name);
      discover(member, path, fields);
      path.pop_back();
    }
    return;
  }
  if (value.is_null() || fields.size() == most_fields) return;
  if (std::ranges::count(fields, path, &Field::path) > 0) return;
  // In `total: {amount, currency}`, it is the outer name that says what the number is.
  const bool wrapped = path.size() > 1 && (path.back() == "amount" || path.back() == "value") &&
                       Phrase(path[path.size() - 2]).has(vocabulary::money);
  const std::string name = path.empty() ? "" : path[path.size() - (wrapped ? 2 : 1)];
  fields.push_back({.path = path, .name = name, .key = key_of(name), .words = Phrase(name)});
}

void observe(Field& field, const std::vector<Value>& readings) {
  std::vector<Value> items;
  for (const Value& reading : readings) {
    const Value* value = field.in(&reading);
    if (value == nullptr) {
      field.optional = true;
      continue;
    }
    const Kind kind = kind_of(*value);
    field.kind = field.kind == Kind::unknown || field.kind == kind ? kind : Kind::mixed;
    field.as_text = field.as_text || value->is_text();
    if (field.values.size() < most_values && std::ranges::count(field.values, *value) == 0) {
      field.values.push_back(*value);
    }
    if (kind == Kind::list && items.size() < readings.size()) {
      items.insert(items.end(), value->as_list().begin(), value->as_list().end());
    }
  }
  if (field.kind == Kind::list) field.items = fields_of(items);
}

// The object nearest the top that has the property, whatever envelopes lie around it.
const openapi::Schema* holder_of(const openapi::Schema* reply, const std::string& property) {
  std::deque<const openapi::Schema*> waiting{reply};
  for (std::size_t seen = 0; !waiting.empty() && seen < most_schemas; ++seen) {
    const openapi::Schema* schema = waiting.front();
    waiting.pop_front();
    if (schema->find(property) != nullptr) return schema;
    for (const openapi::Property& inner : schema->properties) {
      waiting.push_back(inner.schema);
    }
  }
  return nullptr;
}

}  // namespace

bool Field::is_quantity() const {
  return kind == Kind::number && !restless && !words.ends_with(vocabulary::labels);
}

bool Field::is_status() const {
  return kind == Kind::text && words.ends_with(vocabulary::status) && values.size() < most_values;
}

const Value* Field::in(const Value* entity) const {
  for (const std::string& member : path) {
    if (entity != nullptr) entity = entity->find(member);
  }
  return entity == nullptr || entity->is_null() ? nullptr : entity;
}

std::optional<Number> Field::number_in(const Value* entity) const {
  const Value* value = in(entity);
  if (value == nullptr) return std::nullopt;
  if (value->is_text()) return Number::parse(value->as_text());
  return value->is_number() ? std::optional(value->as_number()) : std::nullopt;
}

std::string Field::of(const std::string& entity) const {
  std::string expression = entity;
  for (const std::string& member : path) {
    expression = model::member_expression(expression, member);
  }
  return kind == Kind::number && as_text ? fmt::format("number({})", expression) : expression;
}

std::string Field::present_in(const std::string& entity) const {
  if (!optional) return "";
  std::vector<std::string> tests;
  std::string holder = entity;
  for (const std::string& member : path) {
    const std::string inner = model::member_expression(holder, member);
    tests.push_back(inner.ends_with(']')
                        ? fmt::format("{} in {}", model::literal_expression(member), holder)
                        : fmt::format("has({})", inner));
    tests.push_back(inner + " != null");
    holder = inner;
  }
  return path.empty() ? entity + " != null" : fmt::to_string(fmt::join(tests, " && "));
}

std::vector<const Field*> Shape::quantities() const {
  std::vector<const Field*> found;
  for (const Field& field : fields) {
    if (field.is_quantity()) found.push_back(&field);
  }
  return found;
}

const Field* Shape::status() const {
  const auto found = std::ranges::find_if(fields, &Field::is_status);
  return found == fields.end() ? nullptr : &*found;
}

const Field* Shape::find(const std::string& key) const {
  const auto found = std::ranges::find(fields, key, &Field::key);
  return found == fields.end() ? nullptr : &*found;
}

const Field* Shape::quantity_in(const Phrase& phrase) const {
  const auto rank = [&](const Field& field) {
    return std::pair(!field.words.is_generic(), phrase.find_exact(field.words).has_value());
  };
  const Field* best = nullptr;
  for (const Field* field : quantities()) {
    if (!phrase.mentions(field->words)) continue;
    if (best == nullptr || rank(*field) > rank(*best)) best = field;
  }
  return best;
}

std::string Shape::variable() const {
  // `h` is kept for the steps of `history`.
  return type.size() == 1 || type[0] == 'h' || type[0] == '_' ? "each" : type.substr(0, 1);
}

std::vector<Field> fields_of(const std::vector<Value>& readings) {
  std::vector<Field> fields;
  std::vector<std::string> path;
  for (const Value& reading : readings) {
    if (!reading.is_list()) discover(reading, path, fields);
  }
  for (Field& field : fields) {
    observe(field, readings);
  }
  return fields;
}

void describe_fields(Shape& shape, const openapi::Operation& reader) {
  const openapi::Response* reply = reader.success();
  if (reply == nullptr || reply->schema == nullptr) return;
  for (Field& field : shape.fields) {
    const openapi::Schema* holder = holder_of(reply->schema, field.name);
    if (holder == nullptr) continue;
    field.schema = holder->find(field.name)->schema;
    field.optional = field.optional || field.schema->nullable;
    field.place = holder->name.empty() ? fmt::format("{} {}", reader.method, reader.path)
                                       : fmt::format("{}.{}", holder->name, field.name);
    add_described(field.sentences, field.place, field.schema->description);
  }
}

}  // namespace rook::lawmaker::infer
