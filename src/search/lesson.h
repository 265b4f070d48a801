#pragma once

#include <cstdint>
#include <vector>

#include "portrait.h"

namespace rook::search {

// How much it means that a sequence is the first to reach something; the most telling comes first.
enum class Tier : std::uint8_t {
  behaviour,  // An action, its outcome, and the kind of state before and after.
  quantity,   // A count or an amount, by itself or against another.
  mix,        // Which things have happened to an entity.
  order,      // In which order they happened.
};
inline constexpr std::size_t tier_count = 4;

struct Feature {
  Key key = 0;
  Tier tier = Tier::behaviour;
};

// What one step teaches.
struct Lesson {
  Effect effect = Effect::refused;
  std::vector<Key> outcome_keys;
  std::vector<Key> visit_keys;
  std::vector<Feature> features;
  std::vector<Sample> words;
  std::vector<Sample> untested;
};

}  // namespace rook::search
