#pragma once

#include "repetition.h"
#include "rook/search/result.h"

namespace rook::evidence {

// Runs the suspect's steps until the break is seen again, as often as its kind deserves.
Repetition::Count confirm(Repetition& repetition, const search::Suspect& suspect);

// For a break that never came back: whether a slow clock, a job that runs now and then, or an
// earlier step's late work explains it.
bool has_innocent_cause(Repetition& repetition, const search::Suspect& suspect);

}  // namespace rook::evidence
