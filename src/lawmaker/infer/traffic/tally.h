#pragma once

#include <cstddef>
#include <vector>

#include "infer/traffic/traffic.h"
#include "rook/model/draft.h"

namespace rook::lawmaker::infer {

// How a rule would have fared in the traffic. Only a sequence's first break counts.
struct Tally {
  bool evaluable = true;
  std::size_t checks = 0;
  std::size_t breaks = 0;
  // Ordinary steps that put the rule to the test: for a state rule, they changed what it reads.
  std::size_t ordinary_tests = 0;
  std::size_t ordinary_breaks = 0;
  // Of those, the tests that held other than by making the entity, and the breaks by making it.
  std::size_t changes_withstood = 0;
  std::size_t breaks_at_first_sight = 0;
  const Moment* soonest_break = nullptr;

  // Of ordinary tests.
  double share_broken() const;
};

Tally tally_of(const model::DraftRule& rule, const std::vector<Moment>& moments);

}  // namespace rook::lawmaker::infer
