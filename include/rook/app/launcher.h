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
  std::string ready_path;  // With base_path.
  std::chrono::seconds start_timeout{60};
  Environment env;
  Sandbox sandbox;
};

// Sets up and starts an app in a workspace. It must outlive its instances. Failures throw Error,
// with the end of the log in the hint.
class Launcher {
 public:
  Launcher(const Workspace& workspace, Recipe recipe, const Secrets& secrets);

  // Runs `setup`, if there is one.
  void set_up();
  // Starts one more instance and waits until it is ready; null if cancelled first. Safe to call
  // from several threads. Destroying the instance stops it, runs `stop` and writes its log.
  std::unique_ptr<Instance> start(const std::stop_token& cancel = {});

  // What the app's commands run with: rook's own environment less ROOK_ENV_*, and the recipe's.
  Environment environment() const;

 private:
  const Workspace& workspace_;
  Recipe recipe_;
  const Secrets& secrets_;
  std::atomic<int> started_ = 0;
};

}  // namespace rook::app
