#pragma once

#include <cstdint>
#include <vector>

#include "learning/portrait.h"

namespace rook::search {

// How much it means that a sequence is the first to reach something; the most telling comes first.
enum class Tier : std::uint8_t {
  watched,    // A state of the fields that the rules mention, or a run of steps that change them.
  fact,       // A status, or an action that is accepted.
  behaviour,  // A whole mode, how it was entered, or how two quantities compare.
  story,      // Which things have happened to an entity, and in which order.
};
inline constexpr std::size_t tier_count = 4;

struct Feature {
  Key key = 0;
  Tier tier = Tier::story;
};

// What one step teaches.
struct Lesson {
  Effect effect = Effect::refused;
  Key world_mode = 0;  // Equal after two steps if those between them came to nothing much.
  std::vector<Key> outcome_keys;
  std::vector<Key> visit_keys;
  std::vector<Feature> features;
  std::vector<Sample> words;
  std::vector<Sample> untested;
};

}  // namespace rook::search
