#include <fmt/format.h>

#include "guard/bindings.h"
#include "guard/replayer.h"
#include "rook/evidence/store.h"
#include "rook/pipeline/guard.h"
#include "rook/pipeline/scan.h"
#include "search_step.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using evidence::Counterexample;

// What a replay means for the exit code.
ExitCode weigh(const evidence::Replay& replay, const fs::path& repo, const fs::path& file,
               const Listener& listener) {
  const auto reason = find_expectation(repo, file);
  // The mark is for the stored steps, and not for others that were found close by.
  const bool is_another_break =
      exit_code_of(replay) == ExitCode::broken && replay.times_broken == 0;
  if (!reason || is_another_break) return exit_code_of(replay);
  listener(Notice{
      fmt::format("{} is expected, so it does not count: {}", file.stem().string(), *reason)});
  return ExitCode::held;
}

ExitCode run_bound_test(Replayer& replayer, const fs::path& repo, const fs::path& file,
                        const Counterexample& stored, const Listener& listener) {
  const evidence::Manifest manifest = evidence::ManifestFile(repo).load();
  const std::string id = file.stem().string();
  const evidence::Binding* bound = is_in_store(repo, file) ? manifest.find(id) : nullptr;
  const std::string hint =
      fmt::format("`rook accept {}` binds its files as they are.", file.string());
  if (bound == nullptr || !bound->test) {
    throw Error(fmt::format("the manifest binds no test to {}", file.string()), hint);
  }
  if (const auto flaws = find_flaws(repo, *bound); !flaws.empty()) {
    throw Error(fmt::format("the test is not run: {}", flaws.front().text), hint);
  }
  if (bound->expected_because) return ExitCode::held;
  return tell_test(replayer.run_test(stored, *bound->test), listener);
}

RunOutcome scan_again(ProjectOptions project, const Counterexample& stored,
                      const SearchOptions& search, const Face& face) {
  project.base_url.reset();
  const ScanOptions options{.module = stored.scanned_module,
                            .functions = {stored.steps.front().calls.front().action},
                            .search = search};
  return scan(project, options, face).run;
}

}  // namespace

ExitCode replay(const ProjectOptions& project, const ReplayOptions& options, const Face& face) {
  Replayer replayer(project, face);
  const evidence::Store store(project.repo);
  const auto files =
      options.counterexample ? std::vector{store.find(*options.counterexample)} : store.files();
  if (files.empty()) {
    throw Error("there is no saved counterexample to replay",
                "`rook run` saves them under rook/counterexamples/; --repo names another project.");
  }

  // One unusable file must not hide that another finding is still broken.
  ExitCode code = ExitCode::held;
  for (const fs::path& file : files) {
    evidence::Replay replay;
    try {
      replay = replayer.replay(replayer.load(file), options);
    } catch (const Error& error) {
      if (files.size() == 1) throw;
      replay = {.verdict = evidence::Replay::Verdict::proves_nothing, .reason = error};
      face.listener(Replayed{{.id = file.stem().string()}, replay});
    }
    code = worst_of(code, weigh(replay, project.repo, file, face.listener));
  }
  return code;
}

VerifyOutcome verify(const ProjectOptions& project, const VerifyOptions& options,
                     const Face& face) {
  const Listener& listener = face.listener;
  Replayer replayer(project, face);
  const auto file = evidence::Store(project.repo).find(*options.replay.counterexample);
  const Counterexample stored = replayer.load(file);
  std::optional<SearchStep> search;
  if (stored.scanned_module.empty()) {
    search.emplace(replayer.project(), options.search, listener);
    search->start_from(stored.steps);
  }

  for (const std::string& flaw : look_up_finding(project.repo, file.string()).flaws) {
    listener(Notice{flaw + ", so `rook verify --ci` will fail"});
  }
  const evidence::Replay replay = replayer.replay(stored, options.replay);
  VerifyOutcome outcome{.verdict = replay.verdict,
                        .replayed = weigh(replay, project.repo, file, listener)};
  if (outcome.replayed == ExitCode::held && options.runs_tests) {
    outcome.replayed = run_bound_test(replayer, project.repo, file, stored, listener);
  }
  if (outcome.replayed != ExitCode::held) return outcome;
  outcome.search = search ? search->run(true) : scan_again(project, stored, options.search, face);
  return outcome;
}

}  // namespace rook::pipeline
