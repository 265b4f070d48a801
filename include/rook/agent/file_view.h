#pragma once

#include "rook/agent/agent.h"

namespace rook::agent {

// The text that a file is to have for the agent; empty if it is not to see the file.
using FileView = std::function<std::optional<std::string>(const std::string& name)>;

// As open_agent, but the files that may be sent are read through `view`, not from the disk.
std::unique_ptr<Agent> open_agent(const std::string& name, Surroundings surroundings,
                                  FileView view);

}  // namespace rook::agent
