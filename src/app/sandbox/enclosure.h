#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mounts.h"
#include "rook/app/sandbox.h"
#include "rook/app/workspace.h"
#include "rook/support/process.h"

namespace rook::app {

// How commands run in one kind of sandbox. Each gets processes of its own, and all share the
// workspace, a home folder, /tmp and the host's network. Safe to share between threads.
class Enclosure {
 public:
  virtual ~Enclosure() = default;

  // What the commands get of the user's environment.
  virtual const Environment& environment() const = 0;
  // What to run on the host so that `script` runs in the workspace, and also sees `extra`.
  virtual Command wrap(const std::string& script, const Environment& environment,
                       const std::vector<Mount>& extra) const = 0;
};

// These throw Error.
std::unique_ptr<Enclosure> make_enclosure(const Sandbox& sandbox, const Workspace& workspace);
std::unique_ptr<Enclosure> make_bubblewrap(const Sandbox& sandbox, const Workspace& workspace);
std::unique_ptr<Enclosure> make_container(const Sandbox& sandbox, const Workspace& workspace);

// A line to add to the advice when a command fails. Empty with no sandbox.
std::string sandbox_advice(const Sandbox& sandbox);

// A command that succeeds if this bubblewrap can make a sandbox here.
Command bubblewrap_trial(const std::string& program);
// A command that runs `script` in a container with no mounts.
Command container_trial(const Sandbox& sandbox, const std::string& script);

// Makes the workspace writable at `place`, less the folder in which rook keeps its own files.
void mount_workspace(const Workspace& workspace, const std::filesystem::path& place,
                     MountTable& table);

// The script and its environment cross into the sandbox as the value of one variable. So a secret
// is on no command line, and a repo's LD_PRELOAD or DOCKER_HOST acts on no program outside.
constexpr const char* script_variable = "ROOK_SCRIPT";
// For `sh -c` inside.
constexpr const char* run_packed_script = R"(eval "$ROOK_SCRIPT")";
std::string pack_script(const std::string& script, const Environment& environment);

// A script that becomes this program, with these arguments.
std::string exec_line(const std::vector<std::string>& words);

}  // namespace rook::app
