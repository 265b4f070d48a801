#pragma once

#include <string>
#include <vector>

#include "rook/regression/regression.h"

namespace rook::regression {

// The words of a shell command, without its quotes and operators.
std::vector<std::string> words_of(const expr::Template& command);
// Without its folder and version: ".venv/bin/python3.12" gives "python".
std::string program_name(const std::string& word);

// Ways to run a test from the repo's root: first the project's own, then any that need less.
std::vector<std::string> test_commands(const model::Model& model, Runner runner,
                                       const std::string& file_name);

}  // namespace rook::regression
