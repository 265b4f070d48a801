#pragma once

#include <string>
#include <vector>

#include "learning/knowledge.h"
#include "rook/engine/world.h"

namespace rook::search {

struct Sample {
  Key field = 0;
  Key value = 0;
};

struct Quantity {
  Key field = 0;
  Number amount;
  bool is_watched = false;
};

// An entity as the search sees it: its kind of state, without the ids, times and tokens that would
// make every entity look new and one run differ from the next.
struct Portrait {
  // Each is one field's status or flag, or whether it is null, zero or empty.
  std::vector<Key> facts;
  std::vector<Quantity> quantities;  // Repeatable numbers, and the lengths of lists.

  // Summaries, from the coarsest to the finest.
  Key status = 0;  // Its statuses, flags and nulls.
  Key mode = 0;    // All its facts.
  Key shape = 0;   // Also the facts inside its lists, and which quantities are one.
  Key exact = 0;   // Everything that is repeatable.
  // The same as `shape` and `exact`, for only the fields that a rule mentions.
  Key watched_shape = 0;
  Key watched_exact = 0;

  std::vector<Sample> words;     // To find the texts that are no statuses.
  std::vector<Sample> untested;  // Numbers not yet known to be repeatable.
};

// `texts_sent` are this sequence's free texts, which say nothing when they come back.
Portrait portray(const engine::Entity& entity, const Knowledge& knowledge,
                 const std::vector<std::string>& texts_sent);

}  // namespace rook::search
