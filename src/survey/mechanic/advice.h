#pragma once

#include <optional>
#include <vector>

#include "mechanic/plan.h"

namespace rook::survey {

struct FailedTry {
  model::DraftApp app;
  Error failure;
};

// An agent's guess, which has yet to be tried. Empty if it has none that makes sense.
std::optional<Plan> ask_for_plan(const Survey& survey, const std::vector<FailedTry>& tries,
                                 agent::Agent& agent);

}  // namespace rook::survey
