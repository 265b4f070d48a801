#include "compare.h"

namespace rook::expr {
namespace {

Equality check_lists(const Value::List& left, const Value::List& right) {
  if (left.size() != right.size()) return {};
  for (std::size_t index = 0; index < left.size(); ++index) {
    const Equality items = check_equality(left[index], right[index]);
    if (!items.equal) return items;
  }
  return {.equal = true};
}

Equality check_maps(const Value& left, const Value& right) {
  if (left.as_map().size() != right.as_map().size()) return {};
  for (const auto& [key, value] : left.as_map()) {
    const Value* other = right.find(key);
    if (other == nullptr) return {};
    const Equality fields = check_equality(value, *other);
    if (!fields.equal) return fields;
  }
  return {.equal = true};
}

}  // namespace

bool is_numeric_text(const Value& value) {
  return value.is_text() && Number::parse(value.as_text()).has_value();
}

Equality check_equality(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return {.numeric_text = numeric_text_among(left, right)};
  if (left.is_list()) return check_lists(left.as_list(), right.as_list());
  if (left.is_map()) return check_maps(left, right);
  return {.equal = left == right};
}

std::optional<std::strong_ordering> check_order(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return std::nullopt;
  if (left.is_number()) return left.as_number() <=> right.as_number();
  if (left.is_bool()) return left.as_bool() <=> right.as_bool();
  if (!left.is_text() || numeric_text_among(left, right) != nullptr) return std::nullopt;
  return left.as_text() <=> right.as_text();
}

const Value* numeric_text_among(const Value& left, const Value& right) {
  if (left.is_number()) return is_numeric_text(right) ? &right : nullptr;
  if (!right.is_number() && !is_numeric_text(right)) return nullptr;
  return is_numeric_text(left) ? &left : nullptr;
}

}  // namespace rook::expr
