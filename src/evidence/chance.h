#pragma once

#include "repetition.h"

// For breaks that do not come back every time.
namespace rook::evidence {

bool races(const model::Sequence& steps);

// How often a candidate must be run to see, 99 times in 100, a break that comes back at this rate.
int tries_for(const Repetition::Count& count);

// The same requests, released in the way that breaks the rule most often. `rate` is that of
// `steps`.
model::Sequence surest_timing(Repetition& repetition, model::Sequence steps, double rate);

}  // namespace rook::evidence
