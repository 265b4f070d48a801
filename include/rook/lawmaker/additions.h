#pragma once

#include <vector>

#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker {

// Each rule under its own status, with the actions, scenarios and faults that it needs.
void add_proposals(model::Draft& draft, const std::vector<Proposal>& proposals);

}  // namespace rook::lawmaker
