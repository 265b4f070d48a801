#pragma once

#include <cstddef>

#include "rook/search/recording.h"

namespace rook::lawmaker {

// Whether the step is one accepted request that the rule names in its scope, or that changed a
// field which the rule reads.
bool puts_at_stake(const search::Recording& recording, std::size_t step, const model::Rule& rule);

// The approved rules that have a check of their own.
std::vector<const model::Rule*> written_rules(const model::Model& model);

}  // namespace rook::lawmaker
