#include <algorithm>

#include "rook/value/fields.h"
#include "schema/schema.h"

namespace rook::agent {

Value resolve(const Value& part, const Value& root) {
  const std::string reference = text_in(part, "$ref");
  if (!reference.starts_with('#')) return part;
  Value target = root;
  for (std::size_t slash = reference.find('/'); slash != std::string::npos;) {
    const std::size_t start = slash + 1;
    slash = reference.find('/', start);
    target = field(target, reference.substr(start, slash - start));
  }
  return target;
}

bool allows_type(const Value& schema, std::string_view type) {
  const Value::List types = list_in(schema, "type");
  return text_in(schema, "type") == type || std::ranges::count(types, Value(std::string(type))) > 0;
}

bool requires_property(const Value& schema, const std::string& name) {
  return std::ranges::count(list_in(schema, "required"), Value(name)) > 0;
}

Value::List alternatives(const Value& schema) {
  return list_in(schema, schema.find("anyOf") != nullptr ? "anyOf" : "oneOf");
}

}  // namespace rook::agent
