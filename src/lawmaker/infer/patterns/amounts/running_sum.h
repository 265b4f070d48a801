#pragma once

#include "infer/knowledge.h"

namespace rook::lawmaker::infer {

// A field that adds up the entities of another type: each new pledge raises a campaign's `raised`
// by its `amount`, and each new loan lowers a book's `available` by one.
struct RunningSum {
  const Shape* holder = nullptr;
  const Field* total = nullptr;
  const Field* amount = nullptr;  // Of the child; null if each counts as one.
  int sign = 1;

  // What this child puts into the total.
  std::optional<Number> share_of(const Value* child) const;
  // How far the step moved the totals of all holders together.
  std::optional<Number> change_in(const Attempt& attempt) const;
  // An expression for the same.
  std::string change() const;
};

// Those that every new entity of the type moved, in all the traffic.
std::vector<RunningSum> running_sums_of(const Shape& child, const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
