#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rook/value/value.h"

// Reading JSON that may have any shape: what is missing, or of another kind, is empty.
namespace rook {

inline Value field(const Value& map, std::string_view key) {
  const Value* found = map.find(key);
  return found != nullptr ? *found : Value();
}

inline std::string text_in(const Value& map, std::string_view key) {
  const Value value = field(map, key);
  return value.is_text() ? value.as_text() : std::string();
}

inline double number_in(const Value& map, std::string_view key) {
  const Value value = field(map, key);
  return value.is_number() ? value.as_number().to_double() : 0;
}

inline std::size_t count_in(const Value& map, std::string_view key) {
  const Value value = field(map, key);
  if (!value.is_number() || value.as_number().sign() < 0) return 0;
  return static_cast<std::size_t>(value.as_number().to_int().value_or(0));
}

inline Value::List list_in(const Value& map, std::string_view key) {
  const Value value = field(map, key);
  return value.is_list() ? value.as_list() : Value::List();
}

inline Value::Map map_in(const Value& map, std::string_view key) {
  const Value value = field(map, key);
  return value.is_map() ? value.as_map() : Value::Map();
}

// `map` must be one.
inline Value with_field(const Value& map, const std::string& key, Value value) {
  Value::Map fields = map.as_map();
  fields.emplace_back(key, std::move(value));
  return fields;
}

inline Value without_field(const Value& map, std::string_view key) {
  Value::Map fields = map.as_map();
  std::erase_if(fields, [&](const auto& entry) { return entry.first == key; });
  return fields;
}

}  // namespace rook
