#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/value/value.h"

// For those who write their structs as JSON.
namespace rook {

template <typename T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

template <typename Items, typename Convert>
Value list_of(const Items& items, Convert convert) {
  Value::List list;
  for (const auto& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

inline Value texts_value(const std::vector<std::string>& texts) {
  return Value::List(texts.begin(), texts.end());
}

}  // namespace rook
