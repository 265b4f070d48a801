#pragma once

#include <set>

#include "rook/engine/trace.h"

namespace rook::repair {

// The positions of the steps after which anything read differently. The trace must have its sights.
std::set<std::size_t> find_effective_steps(const engine::Trace& trace);

}  // namespace rook::repair
