#pragma once

#include <string>

#include "rook/pipeline/outcome.h"

namespace rook::report {

// The text of report.json.
std::string render_json(const pipeline::RunOutcome& outcome);

}  // namespace rook::report
