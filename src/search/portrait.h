#pragma once

#include <string>
#include <vector>

#include "knowledge.h"
#include "rook/engine/world.h"

namespace rook::search {

struct Sample {
  Key field = 0;
  Key value = 0;
};

struct Quantity {
  Key field = 0;
  Number amount;
};

// An entity as the search sees it: its kind of state, without the ids, times and tokens that would
// make every entity look new and one run differ from the next.
struct Portrait {
  Key mode = 0;   // Its statuses, flags and nulls.
  Key shape = 0;  // Those, and which of its quantities are negative, zero or one.
  Key exact = 0;  // Everything that is repeatable.
  std::vector<Quantity> quantities;  // Repeatable numbers, and the lengths of lists.
  std::vector<Sample> words;         // To find the texts that are no statuses.
  std::vector<Sample> untested;      // Numbers not yet known to be repeatable.
};

// `texts_sent` are this sequence's free texts, which say nothing when they come back.
Portrait portray(const engine::Entity& entity, const Knowledge& knowledge,
                 const std::vector<std::string>& texts_sent);

// Negative, zero, one, two, three, or more.
int size_class(const Number& amount);

}  // namespace rook::search
