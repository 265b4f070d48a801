#pragma once

#include <filesystem>
#include <string>

#include "project.h"
#include "rook/evidence/manifest.h"
#include "rook/regression/regression.h"

// A finding's regression test: making it, saving it and running it.
namespace rook::pipeline {

// In memory. The counterexample must have been loaded with the model. Throws Error.
regression::Test make_test(const model::Model& model, const std::filesystem::path& repo,
                           const evidence::Counterexample& counterexample);

// How a saved test of that name is run.
regression::Runner runner_of(const model::Model& model, const std::filesystem::path& repo,
                             const std::string& test_name);

// Copies a file that is about to be replaced to NAME.orig, or NAME.orig.2 and so on, since it may
// hold the user's own work.
void keep_aside(const std::filesystem::path& repo, const regression::File& file);

// Writes it unless it is there already, and binds it for every test that shares it.
void save_helper(const std::filesystem::path& repo, const regression::File& helper,
                 evidence::Binding& binding, evidence::Manifest& manifest);
// Writes and binds the test, and its helper if it has one.
void save_test(const std::filesystem::path& repo, const regression::Test& test,
               evidence::Binding& binding, evidence::Manifest& manifest);

// Runs a saved test with the project's open app.
regression::Trial try_saved_test(Project& project, const regression::Test& test,
                                 const regression::Shell& shell);

// Its output is cut to the last lines, and has no secrets.
RegressionTest describe_trial(const std::filesystem::path& file, const regression::Trial& trial,
                              const Secrets& secrets);

}  // namespace rook::pipeline
