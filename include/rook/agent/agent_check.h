#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rook::agent {

struct AgentCheck {
  std::string label;        // Its name, less a command's arguments, which may hold a key.
  std::string destination;  // Where it would send things, if it can be used.
  std::string problem;      // Else why not,
  std::string hint;         // and what to do.
};

// Those that need no argument, in the order in which they are offered.
std::vector<std::string> known_agents();

// Opens an agent as a run would, and asks it nothing. Throws Error for a bad name or config.
AgentCheck check_agent(const std::string& name, const std::filesystem::path& home,
                       const std::filesystem::path& repo);

}  // namespace rook::agent
