#pragma once

#include "trial/ledger.h"

namespace rook::mapper::trial {

// For a type whose making gives no id: the list at the same path captures it instead, if that list
// shows an actor only what is its own. True if a type came within reach.
bool capture_from_lists(Ledger& ledger, const std::vector<model::DraftAction>& as_mapped);

}  // namespace rook::mapper::trial
