#pragma once

#include <string>
#include <vector>

#include "arguments.h"
#include "rook/report/style.h"

namespace rook::cli {

// Those of the command line, and then the session's own, which have nothing to run.
std::vector<Command> session_commands(Arguments& arguments);

std::string render_commands(const std::vector<Command>& commands, const report::Style& style);
std::string render_usage(const Command& command, const report::Style& style);

}  // namespace rook::cli
