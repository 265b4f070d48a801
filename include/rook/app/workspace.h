#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace rook::app {

// $ROOK_HOME, or ~/.rook.
std::filesystem::path rook_home();

// A copy of a repo under <home>/workspaces/<run-id>, so that the app never runs in the user's
// folder. It stays after the run, for its logs; the oldest ones that are not in use are removed.
class Workspace {
 public:
  Workspace(const std::filesystem::path& repo, const std::filesystem::path& home);
  ~Workspace();

  // These three are canonical. The app can put links anywhere in the root, so rook reads nothing
  // there once the app has run, and writes only through write().
  const std::filesystem::path& root() const;
  const std::filesystem::path& repo() const;
  const std::filesystem::path& home() const;

  // Inside the root, but hidden from a sandbox: for logs and the instances' data folders.
  std::filesystem::path run_folder() const;
  // Inside that, for a sandbox's home folder and the like. It goes with this object.
  std::filesystem::path sandbox_folder() const;

  // Each changes what is under the root, replacing any link on the way to it. They throw Error.
  void write(const std::filesystem::path& relative, std::string_view content,
             bool is_executable = false) const;
  void link(const std::filesystem::path& relative, const std::filesystem::path& target) const;
  // A file, a link or a whole folder. Nothing may be running in the workspace.
  void remove(const std::filesystem::path& relative) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rook::app
