#pragma once

#include <filesystem>
#include <functional>

#include "project.h"
#include "rook/evidence/manifest.h"
#include "rook/regression/regression.h"

namespace rook::pipeline {

// Makes the test of the counterexample in that file.
using TestMaker = std::function<regression::Test(const std::filesystem::path&)>;

// Saves the counterexample and its test, and binds them in the manifest. What was saved or bound
// before stays as it is. Throws Error; `finding` then tells how far it came.
evidence::Binding save_finding(const std::filesystem::path& repo, Finding& finding,
                               const TestMaker& make);

// Finishes what a kill or a full disk kept save_finding from doing in an earlier run.
void finish_earlier_saves(const Project& project, const Listener& listener);

// Saves the counterexample, writes its regression test and runs that test on the unfixed app. It
// needs the app to itself. What cannot be written is told as a notice, so the finding still shows.
void keep_finding(Project& project, Finding& finding, const Listener& listener);

}  // namespace rook::pipeline
