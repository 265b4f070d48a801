#pragma once

#include <climits>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "learning/knowledge.h"
#include "rook/model/step.h"

namespace rook::search {

struct Slot {
  enum class Kind : std::uint8_t {
    given,   // `step`, with whatever it leaves open filled in.
    free,    // Any step that can run here.
    detour,  // Likewise, but one that is likely to be accepted.
    race,    // A group, chosen here.
  };

  Kind kind = Kind::free;
  model::Step step;
};

// Which sort of values a sequence leans to. Values that fit each other matter more than any one.
enum class Taste : std::uint8_t { mixed, small, large };

// All that a worker needs to make one sequence. The same plan gives the same sequence.
struct Plan {
  std::size_t index = 0;
  std::uint64_t seed = 0;
  std::shared_ptr<const Knowledge> knowledge;
  const std::set<std::string>* spare_types = nullptr;
  std::vector<Slot> slots;
  std::size_t max_steps = 0;
  Taste taste = Taste::mixed;
  double persistence = 0;  // The chance that a free slot does again what the last step did.

  // How much more a step is wanted if it changes what a rule is about.
  double obsession = 1;
  double detour_obsession = 1;
  double sociability = 1;  // How welcome a second entity of a type is.
  bool may_retry = false;
  int patience = INT_MAX;    // For refusals in a row.
  bool is_verbatim = false;  // Its given steps are sent even where they look pointless.

  bool restarts() const;
};

}  // namespace rook::search
