#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "rook/evidence/counterexample.h"
#include "rook/search/search.h"

namespace rook::evidence {

struct Proof {
  search::Ruling ruling = search::Ruling::not_reproduced;
  std::optional<Counterexample> counterexample;  // Set if proven.
  std::size_t steps_before = 0;
  double seconds_to_minimal = 0;
};

// Sees a break again with the instance to itself, shrinks it, and counts how often it comes back.
// After Ctrl-C, or if the app is lost, it gives the best counterexample so far.
Proof prove(engine::Executor& executor, const search::Suspect& suspect,
            const std::function<void(std::size_t steps)>& on_shrink);

}  // namespace rook::evidence
