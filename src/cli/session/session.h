#pragma once

#include <string>

namespace rook::cli {

// Whether there is a person to hold one with.
bool can_hold_session();

// Reads commands from the terminal and runs them until the user leaves. Gives the exit code.
int run_session(const std::string& program);

}  // namespace rook::cli
