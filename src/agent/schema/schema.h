#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/value/value.h"

namespace rook::agent {

// The ways in which a value does not fit a JSON Schema, each with its place. The keywords known are
// type, enum, const, properties, required, additionalProperties, items, the bounds on numbers,
// lengths and counts, pattern, allOf, anyOf, oneOf (as anyOf), and $ref within the schema.
std::vector<std::string> misfits(const Value& value, const Value& schema);

// What `part` refers to if it has a $ref, and else itself.
Value resolve(const Value& part, const Value& root);
bool allows_type(const Value& schema, std::string_view type);
bool requires_property(const Value& schema, const std::string& name);
// The members of anyOf and oneOf.
Value::List alternatives(const Value& schema);

enum class Strictness : std::uint8_t {
  openai,     // Closed objects whose properties are all required; an optional one may be null.
  anthropic,  // Closed objects, and no bounds.
};

// The schema as a service's constrained output demands it. Empty if it cannot be put so, because it
// has a free-form object or a value of any type.
std::optional<Value> strict_schema(const Value& schema, Strictness strictness);

// Leaves out each optional property that is null, which is how strict output omits one.
Value without_null_options(const Value& value, const Value& schema);

// The JSON objects in a model's reply, which may stand in prose or in code fences.
std::vector<Value> find_objects(std::string_view reply);

}  // namespace rook::agent
