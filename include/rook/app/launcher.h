#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <stop_token>
#include <string>

#include "rook/app/instance.h"
#include "rook/app/sandbox.h"
#include "rook/app/workspace.h"
#include "rook/support/process.h"
#include "rook/support/secrets.h"

namespace rook::app {

// The model's `app` section, with its templates filled in.
struct Recipe {
  std::string setup;
  std::string start;
  std::string stop;
  std::string test;
  std::string ready_path;  // With base_path.
  std::chrono::seconds start_timeout{60};
  Environment env;
  Sandbox sandbox;
};

class Enclosure;

// Sets up and starts an app in a workspace, in the recipe's sandbox. It must outlive its instances.
// Failures throw Error, with the end of the log in the hint.
class Launcher {
 public:
  Launcher(const Workspace& workspace, Recipe recipe, const Secrets& secrets);
  ~Launcher();

  const Workspace& workspace() const { return workspace_; }

  // Runs `setup`, if there is one.
  void set_up();
  // Starts one more instance and waits until it is ready; null if cancelled first. Safe to call
  // from several threads. Destroying the instance stops it, runs `stop` and writes its log.
  std::unique_ptr<Instance> start(const std::stop_token& cancel = {});

  // Runs a command such as the project's tests to its end, where and as the app runs, with these
  // variables added. The output is not yet redacted. Throws Interrupted.
  CommandResult run(const std::string& script, const Environment& added,
                    std::chrono::seconds timeout) const;

  // What the app's commands run with: what the sandbox lets in of rook's own, and the recipe's.
  Environment environment() const;

 private:
  const Workspace& workspace_;
  Recipe recipe_;
  const Secrets& secrets_;
  std::unique_ptr<const Enclosure> enclosure_;
  std::atomic<int> started_ = 0;
};

}  // namespace rook::app
