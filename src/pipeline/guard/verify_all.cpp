#include <fmt/format.h>

#include <algorithm>

#include "bindings.h"
#include "model_file.h"
#include "replayer.h"
#include "rook/evidence/store.h"
#include "rook/git/checkout.h"
#include "rook/pipeline/guard.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using Status = RuleOutcome::Status;

bool has_committed_manifest(const fs::path& repo) {
  try {
    const auto checkout = git::Checkout::open(repo);
    return checkout && checkout->read_at_head(evidence::manifest_path);
  } catch (const Error&) {
    // The guard does not need git.
    return false;
  }
}

class Audit {
 public:
  Audit(const ProjectOptions& project, const VerifyOptions& options, const Face& face)
      : repo_(project.repo), options_(options), listener_(face.listener), replayer_(project, face) {
    outcome_.model_file = model_file(project);
  }

  RunOutcome run() {
    read_manifest();
    const std::vector<std::string> ids = known_ids(repo_, manifest_);
    for (const std::string& id : ids) {
      check(id);
    }
    for (const auto& [name, id] : saved_tests(repo_)) {
      if (!has_manifest_ || std::ranges::count(ids, id) > 0) continue;
      outcome_.problems.push_back(
          {fmt::format("{} has no counterexample and no entry in the manifest",
                       regression_file(repo_, name).string()),
           "Restore them, or delete the test too."});
    }
    return std::move(outcome_);
  }

 private:
  void read_manifest() {
    const evidence::ManifestFile file(repo_);
    try {
      manifest_ = file.load();
      has_manifest_ = file.exists();
    } catch (const Error& error) {
      outcome_.problems.push_back({error.what(), error.hint()});
      return;
    }
    const bool has_files = !known_ids(repo_, manifest_).empty() || !saved_tests(repo_).empty();
    if (has_manifest_ || (!has_files && !has_committed_manifest(repo_))) return;
    outcome_.problems.push_back(
        {fmt::format("{} is missing", file.path().string()),
         "Restore it, or bind the findings as they are with `rook accept`."});
  }

  void check(const std::string& id) {
    const evidence::Binding* bound = manifest_.find(id);
    RuleOutcome rule{.id = bound != nullptr ? bound->rule_id : id, .status = Status::error};
    const bool is_intact = check_binding(id, bound);
    try {
      // An edited witness says nothing of the bug, but a lost test must not hide that it is back.
      if (bound == nullptr || has_bound_witness(repo_, *bound)) replay(id, bound, is_intact, rule);
    } catch (const Error& error) {
      outcome_.problems.push_back(
          {fmt::format("{} cannot be replayed: {}", id, error.what()), error.hint()});
      rule.status = Status::error;
    }
    if (!is_intact && rule.status == Status::held) rule.status = Status::error;
    outcome_.rules.push_back(std::move(rule));
  }

  bool check_binding(const std::string& id, const evidence::Binding* bound) {
    const std::string hint =
        fmt::format("Restore it, or run `rook accept {}` if the change is meant.", id);
    if (bound == nullptr) {
      if (has_manifest_) outcome_.problems.push_back({id + " has no entry in the manifest", hint});
      return false;
    }
    const std::vector<Flaw> flaws = find_flaws(repo_, *bound);
    for (const Flaw& flaw : flaws) {
      outcome_.problems.push_back({fmt::format("{}: {}", id, flaw.text), hint});
    }
    return flaws.empty();
  }

  void replay(const std::string& id, const evidence::Binding* bound, bool is_intact,
              RuleOutcome& rule) {
    const fs::path file = evidence::Store(repo_).file_of(id);
    Finding finding{.counterexample = evidence::load_counterexample(file), .file = file};
    rule.id = finding.counterexample.rule.id;
    rule.text = finding.counterexample.rule.text;
    if (bound != nullptr && bound->expected_because) {
      listener_(Notice{
          fmt::format("{} is expected, and not replayed: {}", id, *bound->expected_because)});
      finding.expected_because = bound->expected_because;
      rule.status = Status::broken;
      rule.finding = std::move(finding);
      return;
    }

    const evidence::Counterexample stored = replayer_.load(file);
    if (stored.scanned_module.empty()) {
      const model::Rule* today = replayer_.project().model().find_rule(rule.id);
      if (today != nullptr) rule.position = today->position;
      if (!stored.model_hash.empty() && stored.model_hash != replayer_.project().model().hash) {
        outcome_.notices.push_back(fmt::format(
            "The model has changed since {} was saved, so its requests may have too.", id));
      }
    }
    const evidence::Replay replay = replayer_.replay(stored, options_.replay);
    rule.checks = replay.has_missed_rule ? 0 : static_cast<std::size_t>(replay.times_run);
    ExitCode code = exit_code_of(replay);
    if (code == ExitCode::proves_nothing) {
      outcome_.problems.push_back(
          {fmt::format("the replay of {} proves nothing: {}", id, replay.reason->what())});
    }
    if (code == ExitCode::held && options_.runs_tests && is_intact && bound->test) {
      finding.test = replayer_.run_test(stored, *bound->test);
      code = tell_test(*finding.test, listener_);
      if (code == ExitCode::proves_nothing) {
        outcome_.problems.push_back({fmt::format("the test of {} proves nothing", id)});
      }
    }
    if (code == ExitCode::held) rule.status = Status::held;
    if (code != ExitCode::broken) return;
    rule.status = Status::broken;
    rule.finding = std::move(finding);
  }

  const fs::path& repo_;
  const VerifyOptions& options_;
  const Listener& listener_;
  Replayer replayer_;
  evidence::Manifest manifest_;
  bool has_manifest_ = false;
  RunOutcome outcome_;
};

}  // namespace

RunOutcome verify_all(const ProjectOptions& project, const VerifyOptions& options,
                      const Face& face) {
  RunOutcome outcome = Audit(project, options, face).run();
  const bool is_a_project =
      find_model_file(project) || evidence::ManifestFile(project.repo).exists();
  if (outcome.rules.empty() && outcome.problems.empty() && !is_a_project) {
    throw Error(fmt::format("there is nothing to verify: {} has no model and no saved finding",
                            project.repo.string()),
                "--repo names the project's folder.");
  }
  return outcome;
}

}  // namespace rook::pipeline
