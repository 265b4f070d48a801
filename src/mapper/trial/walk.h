#pragma once

#include <string>
#include <vector>

#include "rook/support/random.h"
#include "trial/ledger.h"

namespace rook::mapper::trial {

// An opening, and then actions that are known to work, at random.
struct WalkPlan {
  Script opening;
  std::vector<const model::DraftAction*> moves;
  // Tried at the start and after each accepted move. The walk ends once it is accepted.
  const model::DraftAction* goal = nullptr;
  std::optional<model::Call> goal_call;  // How to call it, in the opening's names; else at random.
  int length = 10;
};

// With every working reader. One that fails on the way is mended, and an action whose templates
// or captures fail is given up.
Run walk(Ledger& ledger, const WalkPlan& plan, Random& random);

// The working actions that are likeliest to change what this one depends on.
std::vector<const model::DraftAction*> neighbours_of(Ledger& ledger,
                                                     const model::DraftAction& action);

}  // namespace rook::mapper::trial
