#include "replayer.h"

#include <fmt/format.h>

#include "bindings.h"
#include "scan/function_model.h"
#include "tests.h"

namespace rook::pipeline {

using evidence::Counterexample;

ExitCode exit_code_of(const evidence::Replay& replay) {
  using Verdict = evidence::Replay::Verdict;
  if (replay.verdict == Verdict::broken) return ExitCode::broken;
  return replay.verdict == Verdict::held ? ExitCode::held : ExitCode::proves_nothing;
}

ExitCode tell_test(const RegressionTest& test, const Listener& listener) {
  const std::string file = test.file.string();
  if (test.state == RegressionTest::State::passes) {
    listener(Notice{file + " passed"});
    return ExitCode::held;
  }
  if (test.state == RegressionTest::State::fails_as_it_should) {
    listener(Notice{
        fmt::format("{} failed, so the rule is broken; see it with: {}", file, test.command)});
    return ExitCode::broken;
  }
  listener(Notice{fmt::format("{} did not reach its assertion:\n{}", file, test.output)});
  return ExitCode::proves_nothing;
}

Replayer::Replayer(const ProjectOptions& options, const Face& face)
    : face_(face), site_(options, face.user) {}

Project& Replayer::project() {
  if (!project_) project_.emplace(site_, load_project_model(site_.options()));
  return *project_;
}

Counterexample Replayer::load(const std::filesystem::path& file) {
  Counterexample stored = evidence::load_counterexample(file);
  if (!stored.scanned_module.empty()) return stored;
  return evidence::load_counterexample(file, &project().model());
}

void Replayer::prepare(const Counterexample& stored) {
  if (const std::string& module = stored.scanned_module; !module.empty()) {
    adapters_.try_emplace(module, site_, module, face_.listener);
    return;
  }
  if (app_failure_) throw Error(app_failure_->what());
  if (app_is_open_) return;
  try {
    project().open_app(face_.listener);
    app_is_open_ = true;
  } catch (const Error& error) {
    app_failure_ = error;
    throw;
  }
}

evidence::Replay Replayer::replay(const Counterexample& stored, const ReplayOptions& options) {
  prepare(stored);
  const bool is_scanned = !stored.scanned_module.empty();
  if (!is_scanned && !stored.model_hash.empty() && stored.model_hash != project().model().hash) {
    face_.listener(Notice{fmt::format(
        "the model has changed since {} was saved; its stored rule is checked on today's actions",
        stored.id)});
  }
  face_.listener(Replaying{stored});
  const evidence::ReplaySettings settings{.times = options.times,
                                          .searches_around = !options.exact,
                                          .workers = search::default_workers()};
  evidence::Replay replay =
      is_scanned ? replay_call(adapters_.at(stored.scanned_module).target(), stored, options.times)
                 : evidence::replay(project().context(), project().target(), stored, settings);
  const bool is_unchecked = replay.has_missed_rule && !replay.reason;
  if (is_unchecked && stored.rule.when && !replay.refused_step) {
    face_.listener(Notice{fmt::format(
        "no step of {} is refused, yet its rule's `when` is no longer true, so nothing was checked",
        stored.id)});
  }
  // A fix may make `when` false by refusing a step, but only if the steps get that far.
  const bool stops_short = replay.seen.steps.size() < stored.steps.size();
  if (is_unchecked && options.exact && (!stored.rule.when || stops_short)) {
    replay.verdict = evidence::Replay::Verdict::proves_nothing;
    replay.reason = Error("the stored steps no longer lead to a check of the rule",
                          "Without --exact, rook searches around them.");
  }
  face_.listener(Replayed{stored, replay});
  return replay;
}

regression::Shell Replayer::sandbox_shell() {
  if (const app::Launcher* launcher = project().launcher()) {
    return std::bind_front(&app::Launcher::run, launcher);
  }
  // With no image, so that it is not a container, from which the app could not be reached.
  if (!copy_) copy_.emplace(project().repo(), app::Recipe{.sandbox = site_.choose_sandbox("")});
  return std::bind_front(&app::Launcher::run, &copy_->launcher);
}

RegressionTest Replayer::run_test(const Counterexample& stored, const evidence::BoundFile& test) {
  prepare(stored);
  const auto& repo = site_.options().repo;
  const auto file = regression_file(repo, test.name);
  face_.listener(Working{"Running " + file.string()});
  if (!stored.scanned_module.empty()) {
    return describe_trial(file, adapters_.at(stored.scanned_module).try_test(test.name), Secrets());
  }
  const regression::Test saved{runner_of(project().model(), repo, test.name), {test.name}};
  return describe_trial(file, try_saved_test(project(), saved, sandbox_shell()),
                        project().context().secrets);
}

}  // namespace rook::pipeline
