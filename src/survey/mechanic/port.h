#pragma once

#include <string>
#include <vector>

#include "mechanic/plan.h"
#include "mechanic/project.h"

namespace rook::survey {

// The ways to make a command listen on $PORT, the likeliest first: as it is, through another
// variable or an option, or with the port replaced in the workspace's copy of the source.
// `before_options` is what the command needs before the app's own options, such as npm's `--`.
std::vector<Launch> launches_on_port(const Project& project, const Plan& plan,
                                     const std::string& command,
                                     const std::string& before_options = "");

// A deployment's command, with its fixed port and public address made $PORT and loopback.
std::string on_own_port(std::string command);

// For a plan that runs in a copy: puts $PORT into the file that sets this port. Empty if none does.
std::string step_to_replace_port(const Project& project, const Plan& plan, const std::string& port);

}  // namespace rook::survey
