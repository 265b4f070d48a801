#pragma once

#include <filesystem>

#include "rook/pipeline/events.h"
#include "rook/pipeline/options.h"
#include "rook/pipeline/outcome.h"

// The commands, without any face. They throw Error for bad input, and Interrupted if stopped
// before there is anything to tell.
namespace rook::pipeline {

model::Model load_project_model(const ProjectOptions& project);

RunOutcome run(const ProjectOptions& project, const SearchOptions& options,
               const Listener& listener);

ExitCode replay(const ProjectOptions& project, const ReplayOptions& options,
                const Listener& listener);

// A replay, and then a search of every approved rule.
VerifyOutcome verify(const ProjectOptions& project, const ReplayOptions& replay_options,
                     const SearchOptions& search_options, const Listener& listener);

}  // namespace rook::pipeline
