#pragma once

#include <vector>

#include "rook/lawmaker/review.h"

namespace rook::lawmaker {

// The sequences on which to try rules, the most telling first: the traffic, and more of it for the
// actions and scenarios that only `context`'s model has.
std::vector<model::Sequence> gather_exhibits(engine::Context& context, const Court& court);

}  // namespace rook::lawmaker
