#pragma once

#include "project.h"

namespace rook::pipeline {

// Saves the counterexample, writes its regression test and runs that test on the unfixed app. It
// needs the app to itself. What cannot be written is told as a notice, so the finding still shows.
void keep_finding(Project& project, Finding& finding, const Listener& listener);

}  // namespace rook::pipeline
