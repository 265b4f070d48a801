#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "project.h"
#include "rook/evidence/manifest.h"
#include "sandboxed_copy.h"
#include "scan/adapter.h"

namespace rook::pipeline {

ExitCode exit_code_of(const evidence::Replay& replay);
// Says how a saved test ended, and gives what that means.
ExitCode tell_test(const RegressionTest& test, const Listener& listener);

// Replays saved findings, of the app and of scanned modules alike. The model is loaded, and the app
// or an adapter started, only when a finding needs it.
class Replayer {
 public:
  Replayer(const ProjectOptions& options, const Face& face);

  // Each of these throws Error.
  Project& project();
  evidence::Counterexample load(const std::filesystem::path& file);
  // Starts what the finding is replayed on, unless it runs.
  void prepare(const evidence::Counterexample& stored);
  evidence::Replay replay(const evidence::Counterexample& stored, const ReplayOptions& options);
  // In the sandbox.
  RegressionTest run_test(const evidence::Counterexample& stored, const evidence::BoundFile& test);

 private:
  regression::Shell sandbox_shell();

  const Face& face_;
  Site site_;
  std::optional<Project> project_;
  bool app_is_open_ = false;
  std::optional<Error> app_failure_;
  std::map<std::string, Adapter> adapters_;  // By module.
  std::optional<SandboxedCopy> copy_;        // For tests under --base-url.
};

}  // namespace rook::pipeline
