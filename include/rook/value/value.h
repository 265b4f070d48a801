#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "rook/value/number.h"

namespace rook {

// An immutable JSON value with exact numbers. Copies are cheap: lists and maps are shared.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, text, list, map };
  using List = std::vector<Value>;
  // In the order written. Of repeated keys, a Value keeps the first place and the last value.
  using Map = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  template <std::same_as<bool> Bool>
  Value(Bool boolean) : data_(boolean) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer integer) : data_(Number(static_cast<std::int64_t>(integer))) {}
  Value(Number number) : data_(std::move(number)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List list);
  Value(Map map);

  Kind kind() const { return static_cast<Kind>(data_.index()); }
  bool is_null() const { return kind() == Kind::null; }
  bool is_bool() const { return kind() == Kind::boolean; }
  bool is_number() const { return kind() == Kind::number; }
  bool is_text() const { return kind() == Kind::text; }
  bool is_list() const { return kind() == Kind::list; }
  bool is_map() const { return kind() == Kind::map; }

  // Asking for the wrong kind is a bug in rook.
  bool as_bool() const { return std::get<bool>(data_); }
  const Number& as_number() const { return std::get<Number>(data_); }
  const std::string& as_text() const { return std::get<std::string>(data_); }
  const List& as_list() const;
  const Map& as_map() const;

  // Null if this is no map, or lacks the key.
  const Value* find(std::string_view key) const;

  // Roughly the bytes that it would take if nothing in it were shared. Takes constant time.
  std::size_t weight() const;

  // Deep, and blind to the order of keys.
  friend bool operator==(const Value& left, const Value& right);

 private:
  struct WeighedList;
  struct IndexedMap;

  std::variant<std::monostate, bool, Number, std::string, std::shared_ptr<const WeighedList>,
               std::shared_ptr<const IndexedMap>>
      data_;
};

// "null", "a boolean", "a number", "text", "a list", "a map".
std::string_view describe(Value::Kind kind);

}  // namespace rook
