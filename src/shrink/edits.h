#pragma once

#include <string>
#include <vector>

#include "rook/model/model.h"

// Ways to point into a sequence and to change it, for the passes.
namespace rook::shrink {

// A call, or a fault.
struct Place {
  std::size_t step = 0;
  std::size_t member = 0;
};

struct ValuePlace {
  Place place;
  const model::Param* param = nullptr;
};

std::vector<Place> places_in(const model::Sequence& sequence);
std::vector<ValuePlace> values_in(const model::Model& model, const model::Sequence& sequence);

// Null for a fault.
const model::Call* call_at(const model::Sequence& sequence, const Place& place);
const Value& value_at(const model::Sequence& sequence, const ValuePlace& place);
void set_value(model::Sequence& sequence, const ValuePlace& place, Value value);
// A number that is in its param's range.
bool is_plain_number(const model::Sequence& sequence, const ValuePlace& place);

// A retry goes with the request that it repeats, and a group of one becomes a single step.
model::Sequence without(const model::Sequence& sequence, const std::vector<Place>& places);
// Takes out the calls that need an entity which nothing captures any more.
model::Sequence without_orphans(const model::Model& model, model::Sequence sequence);
// Makes every call that acts as or refers to `from` use `to`.
model::Sequence renamed(model::Sequence sequence, const std::string& from, const std::string& to);

}  // namespace rook::shrink
