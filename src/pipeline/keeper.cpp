#include "keeper.h"

#include <fmt/format.h>

#include "rook/evidence/store.h"
#include "rook/regression/regression.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using State = RegressionTest::State;
using Result = regression::Trial::Result;

// The app's sandbox; or, where the user started the app, the repo itself.
regression::Shell shell_of(Project& project) {
  if (const app::Launcher* launcher = project.launcher()) {
    return std::bind_front(&app::Launcher::run, launcher);
  }
  return [repo = project.repo()](const std::string& script, Environment added,
                                 std::chrono::seconds timeout) {
    added.merge(app::without_credentials(current_environment()));
    return run_command({script, repo, std::move(added)}, timeout);
  };
}

// The values behind the model's `env.NAME`, which the test needs as rook does.
Environment model_variables() {
  Environment variables = current_environment();
  std::erase_if(variables, [](const auto& entry) { return !entry.first.starts_with("ROOK_ENV_"); });
  return variables;
}

std::string last_lines(std::string_view text) {
  constexpr int most_lines = 15;
  std::size_t start = text.size();
  for (int lines = 0; lines <= most_lines && start != 0 && start != std::string_view::npos;
       ++lines) {
    start = text.rfind('\n', start - 1);
  }
  return to_valid_utf8(std::string(text.substr(start == std::string_view::npos ? 0 : start)));
}

int attempts_for(const evidence::Counterexample& counterexample) {
  // The test's own client has a harder time than rook's in making requests meet.
  constexpr int fewest_for_a_race = 30;
  constexpr int most = 1000;
  const int needed = std::min(counterexample.replays_to_be_sure(), most);
  if (engine::has_step(counterexample.steps, model::Step::Kind::parallel)) {
    return std::max(needed, fewest_for_a_race);
  }
  return counterexample.is_flaky ? needed : 1;
}

regression::Trial try_on_unfixed_app(Project& project, const regression::Test& test) {
  Environment environment = model_variables();
  const auto run = [&] {
    return regression::try_test(project.model(), test, shell_of(project), environment);
  };
  // An app of its own is how users will run it. It also keeps the test's tokens, which rook does
  // not know and so could not redact, out of the search's log.
  if (project.starts_app()) {
    regression::Trial trial = run();
    if (trial.result != Result::errored) return trial;
  }
  // Some apps cannot run twice at once.
  engine::Target& target = project.target();
  if (target.health() != app::Health::up) target.revive();
  const http::Endpoint& endpoint = target.instance().endpoint();
  environment["ROOK_BASE_URL"] = endpoint.origin() + endpoint.path_prefix;
  return run();
}

void add_test(Project& project, Finding& finding) {
  const evidence::Counterexample& counterexample = finding.counterexample;
  const regression::Subject subject{.cx_id = counterexample.id,
                                    .rule = counterexample.rule,
                                    .steps = counterexample.steps,
                                    .attempts = attempts_for(counterexample),
                                    .unstable_fields = counterexample.skipped_fields};
  const auto runner = regression::detect_runner(project.model(), project.repo());
  const regression::Test test = regression::write_test(project.model(), subject, runner);

  const fs::path folder = "rook/regressions";
  write_file(project.repo() / folder / test.helper.name, test.helper.content);
  // The test of a finding that was saved before is the user's by now. One that is left over from a
  // deleted counterexample of this number would test something else.
  const fs::path file = (project.repo() / folder / test.test.name).lexically_normal();
  if (finding.is_new || !fs::exists(file)) write_file(file, test.test.content);
  finding.test = {.file = file};
  project.site().add_to_workspace(folder / test.helper.name);
  project.site().add_to_workspace(folder / test.test.name);

  throw_if_interrupted();
  const regression::Trial trial = try_on_unfixed_app(project, test);
  finding.test->command = trial.command;
  if (trial.result == Result::failed_on_assertion) {
    finding.test->state = State::fails_as_it_should;
    return;
  }
  finding.test->state = trial.result == Result::passed ? State::passes : State::errors;
  finding.test->output = last_lines(project.context().secrets.redact(trial.output));
}

}  // namespace

void keep_finding(Project& project, Finding& finding, const Listener& listener) {
  try {
    const auto saved = evidence::Store(project.repo()).save(finding.counterexample);
    finding.file = saved.file;
    finding.is_new = saved.is_new;
    project.site().add_to_workspace("rook/counterexamples" / saved.file.filename());
    add_test(project, finding);
  } catch (const Error& error) {
    const char* what = finding.file ? "has no working regression test" : "is not saved";
    listener(Notice{fmt::format("the finding below {}: {}", what, error.what())});
  } catch (const Interrupted&) {
    // The flag stays set, so the run stops once the finding is shown.
    return;
  }
}

}  // namespace rook::pipeline
