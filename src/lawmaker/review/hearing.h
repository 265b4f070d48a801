#pragma once

#include <vector>

#include "rook/lawmaker/review.h"

namespace rook::lawmaker {

// Tries on the app the rules that have no objection yet, all of which `model` holds.
void hear(std::vector<Verdict>& verdicts, const model::Model& model, const Court& court);

}  // namespace rook::lawmaker
