#pragma once

#include <optional>
#include <string>
#include <vector>

#include "infer/traffic/shape.h"

namespace rook::lawmaker::infer {

// A list added up: its numbers, one field of its items, or price times quantity.
struct ListSum {
  const Field* list = nullptr;
  std::vector<const Field*> factors;

  // Empty for an empty list, which says nothing of how a total is made.
  std::optional<Number> in(const Value* entity) const;
  std::string of(const std::string& entity) const;
};

std::vector<ListSum> sums_in(const Shape& shape);

}  // namespace rook::lawmaker::infer
