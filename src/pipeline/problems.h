#pragma once

#include <vector>

#include "project.h"

namespace rook::pipeline {

RuleOutcome::Status status_of(const search::RuleTally& tally);
ActionOutcome outcome_of(const search::ActionTally& tally);

// Every reason why this search cannot be taken to show that the rules hold.
std::vector<Problem> find_problems(const search::Result& result, const engine::Context& context);

}  // namespace rook::pipeline
