#pragma once

#include <filesystem>

#include "rook/pipeline/options.h"
#include "rook/pipeline/outcome.h"
#include "rook/pipeline/user.h"

// The commands, without any face. They throw Error for bad input, and Interrupted if stopped
// before there is anything to tell.
namespace rook::pipeline {

model::Model load_project_model(const ProjectOptions& project);

std::vector<InitialFile> init(const InitOptions& options, const Listener& listener);

// Where there is no approved rule, it first works out the model and proposes some.
RunOutcome run(const ProjectOptions& project, const RunOptions& options, const Face& face);

// The project's own folder; or, if `repo` names a remote repository, a clone of it.
std::filesystem::path locate_repo(const std::filesystem::path& repo, const Listener& listener);

// The Fix and Ship steps, for a saved counterexample. The outcome has one rule, with the fix.
RunOutcome fix(const ProjectOptions& project, const std::string& counterexample,
               const RunOptions& options, const Face& face);

ExitCode replay(const ProjectOptions& project, const ReplayOptions& options, const Face& face);

}  // namespace rook::pipeline
