#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// A copy of the action that is expected to be refused, for the caller to aim at what is forbidden.
model::DraftAction probe_of(const model::Action& action, std::string name);
model::DraftRequest draft_of(const model::Request& request);
// The rule that the probe is refused.
Candidate refusal_of(model::DraftAction probe, std::string text, Grounds grounds);

}  // namespace rook::lawmaker::infer
