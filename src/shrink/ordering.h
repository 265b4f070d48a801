#pragma once

#include <string>
#include <vector>

#include "rook/model/model.h"

namespace rook::shrink {

// The one ordering of sequences: the lesser is the simpler. The last members only break ties, so
// that different ways into a bug end in the same counterexample.
struct Complexity {
  std::size_t steps = 0;
  std::size_t parallel_members = 0;
  std::size_t actors = 0;
  std::size_t faults = 0;
  std::size_t edges = 0;
  Number total_distance;
  std::size_t delayed_groups = 0;
  std::vector<std::size_t> actions;
  std::vector<Number> distances;
  std::vector<std::string> names;

  auto operator<=>(const Complexity&) const = default;
};

Complexity complexity_of(const model::Model& model, const model::Sequence& sequence);

// Equal for sequences that send the same requests, whatever they were answered.
std::string fingerprint(const model::Sequence& sequence);

}  // namespace rook::shrink
