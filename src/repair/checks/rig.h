#pragma once

#include <memory>
#include <optional>

#include "checks/test_results.h"
#include "rook/repair/verifier.h"

namespace rook::repair {

// A copy of the source, with or without a patch, in which the app and the tests run. They never run
// at the same time, since they may want the same port or database.
class Rig {
 public:
  // These two run nothing, and throw Error.
  explicit Rig(const Workshop& workshop);
  void apply(const git::Changes& changes) const;

  // Sets the app up and starts it, as far as that is still needed. Throws Error.
  engine::Target& app();
  void stop_app() { target_.reset(); }
  std::unique_ptr<app::Instance> start_another(const std::stop_token& cancel);

  TestRun run_project_tests();
  // Its output is redacted.
  regression::Trial run_regression_test(const Case& subject);

 private:
  void set_up();

  const Workshop& workshop_;
  app::Workspace workspace_;
  std::optional<app::Launcher> launcher_;
  bool is_set_up_ = false;
  std::unique_ptr<engine::Target> target_;
};

}  // namespace rook::repair
