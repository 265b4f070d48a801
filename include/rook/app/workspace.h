#pragma once

#include <filesystem>
#include <memory>

namespace rook::app {

// $ROOK_HOME, or ~/.rook.
std::filesystem::path rook_home();

// A copy of a repo under <home>/workspaces/<run-id>, so that the app never runs in the user's
// folder. It stays after the run, for its logs; the oldest ones that are not in use are removed.
class Workspace {
 public:
  Workspace(const std::filesystem::path& repo, const std::filesystem::path& home);
  ~Workspace();

  const std::filesystem::path& root() const;
  // Inside the root: for logs and the instances' data folders.
  std::filesystem::path run_folder() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rook::app
