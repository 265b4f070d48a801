#pragma once

#include <filesystem>
#include <string>

#include "mounts.h"
#include "rook/support/descriptor.h"

namespace rook::app {

// rook's line to scripts/supervisor.sh, which runs one life of an app inside a sandbox. Only from
// there can `stop` see the app's processes, and a signal reach them in a container.
class Supervisor {
 public:
  // Makes `folder` anew, for two named pipes. Throws Error.
  explicit Supervisor(std::filesystem::path folder);

  // The script to run in the sandbox, and what that needs mounted.
  static std::string script(const std::string& start, const std::string& stop);
  Mount mount() const;

  // These return false if the script is not running.
  bool ask_to_run_stop() const;
  bool ask_to_terminate() const;
  bool has_run_stop() const;

 private:
  bool ask(std::string_view request) const;

  std::filesystem::path folder_;
  Descriptor replies_;
};

}  // namespace rook::app
