#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "agents.h"
#include "fix/bundle.h"
#include "rook/repair/roles.h"

namespace rook::pipeline {

// Takes a project's findings, one at a time, from the diagnosis to a verified fix that is shipped.
class FixStep {
 public:
  FixStep(Project& project, const RunOptions& options, const Face& face);

  // With a patch, that is checked; otherwise the agent writes one. Throws only Interrupted, and
  // Error for a counterexample or a patch that cannot be used.
  Fix run(const std::filesystem::path& counterexample_file,
          const std::optional<std::filesystem::path>& patch_file);
  void tell_cost() const;

 private:
  // One finding on its way.
  struct Job {
    Bundle bundle;
    Fix fix;
    git::Changes patch;

    repair::Case as_case() const { return {bundle.counterexample, bundle.test, bundle.files}; }
  };

  const survey::Survey& survey() const { return survey_.get(); }
  agent::Agent* agent();
  repair::Verifier& verifier();

  git::Changes read_patch(const std::filesystem::path& file) const;
  repair::Diagnosis handlers_of(const Job& job) const;
  void point_at_handlers(Job& job);
  void check_given_patch(Job& job);
  void work_with_agent(Job& job);
  // Each returns whether to go on; if not, the fix says why.
  bool diagnose(Job& job, const repair::Dossier& dossier);
  bool is_approved(Job& job, const std::vector<std::string>& approved_files);
  // What the engine has against the patch; empty if that is the last word on it.
  std::string judge(Job& job, const std::vector<std::string>& faults);
  repair::Budget budget_for(const Job& job) const;

  Project& project_;
  const RunOptions& options_;
  const Face& face_;
  Clock::time_point started_ = Clock::now();
  repair::Stopwatch waiting_;
  repair::Source source_;
  repair::Limits limits_;
  std::shared_future<survey::Survey> survey_;  // Read meanwhile: a large repo takes seconds.
  std::optional<HiredAgent> agent_;
  std::optional<repair::Verifier> verifier_;
  bool has_made_branch_ = false;
};

}  // namespace rook::pipeline
