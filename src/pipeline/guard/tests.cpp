#include "tests.h"

#include <fmt/format.h>

#include "bindings.h"
#include "rook/support/files.h"
#include "rook/support/lines.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using TestState = RegressionTest::State;
using Result = regression::Trial::Result;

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

}  // namespace

regression::Test make_test(const model::Model& model, const fs::path& repo,
                           const evidence::Counterexample& counterexample) {
  const regression::Subject subject{.cx_id = counterexample.id,
                                    .rule = counterexample.rule,
                                    .steps = counterexample.steps,
                                    .attempts = attempts_for(counterexample),
                                    .unstable_fields = counterexample.skipped_fields};
  return regression::write_test(model, subject, regression::detect_runner(model, repo));
}

regression::Runner runner_of(const model::Model& model, const fs::path& repo,
                             const std::string& test_name) {
  using regression::Runner;
  if (!test_name.ends_with(".py")) return Runner::node;
  const Runner detected = regression::detect_runner(model, repo);
  return detected == Runner::node ? Runner::plain_python : detected;
}

void keep_aside(const fs::path& repo, const regression::File& file) {
  std::string name = file.name + ".orig";
  for (int copy = 2; !write_new_file(regression_file(repo, name), file.content); ++copy) {
    name = fmt::format("{}.orig.{}", file.name, copy);
  }
}

void save_helper(const fs::path& repo, const regression::File& helper, evidence::Binding& binding,
                 evidence::Manifest& manifest) {
  binding.helper = bind_file(helper);
  // One that the project's formatter has been over is left as it is.
  const auto saved = read_regression(repo, helper.name);
  if (!saved || bind_file(*saved) != binding.helper) {
    if (saved) keep_aside(repo, *saved);
    write_file(regression_file(repo, helper.name), helper.content);
  }
  manifest.rebind_helper(*binding.helper);
}

void save_test(const fs::path& repo, const regression::Test& test, evidence::Binding& binding,
               evidence::Manifest& manifest) {
  write_file(regression_file(repo, test.test.name), test.test.content);
  binding.test = bind_file(test.test);
  binding.helper.reset();
  if (!test.helper.name.empty()) save_helper(repo, test.helper, binding, manifest);
}

regression::Trial try_saved_test(Project& project, const regression::Test& test,
                                 const regression::Shell& shell) {
  Environment environment = model_variables();
  const auto run = [&] { return regression::try_test(project.model(), test, shell, environment); };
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

RegressionTest describe_trial(const fs::path& file, const regression::Trial& trial,
                              const Secrets& secrets) {
  RegressionTest test{
      .file = file, .state = TestState::fails_as_it_should, .command = trial.command};
  if (trial.result == Result::failed_on_assertion) return test;
  test.state = trial.result == Result::passed ? TestState::passes : TestState::errors;
  test.output = last_lines(secrets.redact(trial.output));
  return test;
}

}  // namespace rook::pipeline
