#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "infer/text/sentences.h"
#include "rook/openapi/description.h"

namespace rook::lawmaker::infer {

// A value that the readings of one type have, perhaps inside maps.
struct Field {
  enum class Kind : std::uint8_t { unknown, number, text, flag, list, mixed };

  std::vector<std::string> path;  // Empty for the item of a list of plain values.
  std::string name;
  std::string key;
  Phrase words;
  Kind kind = Kind::unknown;
  bool as_text = false;       // A number that comes as text.
  bool optional = false;      // It may be missing or null.
  bool restless = false;      // It changes with no step to change it, as a clock does.
  std::vector<Value> values;  // The first few that differ.
  std::vector<Field> items;   // The fields of a list's items.
  // From the description.
  const openapi::Schema* schema = nullptr;
  std::string place;
  Sentences sentences;

  // A number that is added and compared, unlike an id.
  bool is_quantity() const;
  bool is_status() const;

  const Value* in(const Value* entity) const;
  std::optional<Number> number_in(const Value* entity) const;
  // Expressions: its value, as a number if it is one; and that it has one, or nothing if it must.
  std::string of(const std::string& entity) const;
  std::string present_in(const std::string& entity) const;
};

// What the traffic shows of an entity type.
struct Shape {
  std::string type;
  Phrase words;
  std::vector<Value> readings;  // A sample of those that differ from the one before.
  std::vector<Field> fields;    // None if the type has no reader.
  bool may_vanish = false;

  std::vector<const Field*> quantities() const;
  const Field* status() const;
  const Field* find(const std::string& key) const;
  // The quantity that the words name best: "the amount paid" is `paid` before `amount`.
  const Field* quantity_in(const Phrase& phrase) const;
  // A name for one of them inside a macro.
  std::string variable() const;
};

std::vector<Field> fields_of(const std::vector<Value>& readings);
// Gives the shape's fields what the reply's schema says of them.
void describe_fields(Shape& shape, const openapi::Operation& reader);

}  // namespace rook::lawmaker::infer
