#pragma once

#include "project.h"

namespace rook::pipeline {

// Gives each finding of a run its fix, as far as the options and the agent allow. Nothing that goes
// wrong here changes the run's exit code.
void fix_findings(Project& project, RunOutcome& outcome, const RunOptions& options,
                  const Face& face);

}  // namespace rook::pipeline
