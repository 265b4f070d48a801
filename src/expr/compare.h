#pragma once

#include <compare>
#include <optional>

#include "rook/value/value.h"

namespace rook::expr {

// Text such as "12.50", which was most likely meant as a number.
bool is_numeric_text(const Value& value);

struct Equality {
  bool equal = false;
  // Set if the answer would rest on comparing a numeric text with a number.
  const Value* numeric_text = nullptr;
};

// Deep. Items and fields are compared in the left's order, up to the first that differ.
Equality check_equality(const Value& left, const Value& right);

// Empty unless both are booleans, both numbers, or both texts of which at most one is numeric.
std::optional<std::strong_ordering> check_order(const Value& left, const Value& right);

// The text to blame, if that is why the two have no order.
const Value* numeric_text_among(const Value& left, const Value& right);

}  // namespace rook::expr
