#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// What peers must share, besides their state and their day.
struct Likeness {
  bool owner = false;
  bool parents = false;
};

// An expression for the other entities that stand as the subject does. Empty if they must share a
// parent that the readings do not show.
std::string peers_of(const Subject& subject, const Behaviour& behaviour, Likeness likeness,
                     const Knowledge& knowledge);
// That the subject and the peer `other` agree in the field.
std::string same_in_both(const Field& field, const Subject& subject);
// That the subject neither waits its turn nor is called off; empty if it never does.
std::string is_in_force(const Subject& subject);

// The fields that say when something starts and ends; both null unless it has both.
struct Period {
  const Field* start = nullptr;
  const Field* end = nullptr;
};

Period period_of(const Shape& shape);

}  // namespace rook::lawmaker::infer
