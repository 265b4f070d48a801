#pragma once

#include <optional>
#include <set>

#include "rook/engine/trace.h"

namespace rook::repair {

// The positions of the steps after which anything read differently. The trace must have its sights.
std::set<std::size_t> find_effective_steps(const engine::Trace& trace);

struct Trial;

// Accepting a request and doing nothing would satisfy most rules. That can be the right fix for the
// step that breaks the rule, but not for an earlier one of the same action, which broke nothing.
std::optional<std::size_t> find_emptied_step(const Trial& trial);

}  // namespace rook::repair
