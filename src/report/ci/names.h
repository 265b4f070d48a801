#pragma once

#include <string_view>
#include <vector>

#include "rook/pipeline/outcome.h"

namespace rook::report {

// As in report.json.
std::string_view to_string(pipeline::Problem::Kind kind);

// Gives the next free number to each finding whose id is missing, taken or no plain name. Those
// that were saved before the run choose first, since the repository knows them by their ids.
void give_distinct_ids(std::vector<pipeline::RuleOutcome>& rules);

}  // namespace rook::report
