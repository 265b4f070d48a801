#include "rook/regression/regression.h"

#include <catch2/catch.hpp>
#include <set>

#include "commands.h"
#include "common/temp_dir.h"
#include "rook/model/load.h"
#include "rook/support/files.h"

namespace rook::regression {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Result = Trial::Result;

// A copy of the gym app, whose model has a scenario that breaks each rule.
struct Gym {
  Gym() {
    fs::copy(ROOK_SOURCE_DIR "/tests/regression/gym", repo.path(), fs::copy_options::recursive);
  }

  Subject subject(const std::string& rule_id) const {
    const auto scenario = std::ranges::find(model.scenarios, rule_id, &model::Scenario::name);
    return {.cx_id = "cx_001", .rule = *model.find_rule(rule_id), .steps = scenario->steps};
  }

  Test save(const Subject& subject, Runner runner) const {
    Test test = write_test(model, subject, runner);
    for (const File& file : {test.test, test.helper}) {
      write_file(repo / "rook/regressions" / file.name, file.content);
    }
    return test;
  }

  Trial run(const Test& test, const std::string& bugs, const std::string& trouble = "") const {
    const Shell shell = [&](const std::string& script, Environment added, auto timeout) {
      added.merge(current_environment());
      return run_command({script, repo.path(), added}, timeout);
    };
    Trial trial = try_test(model, test, shell,
                           {{"ROOK_ENV_BUGS", bugs},
                            {"ROOK_ENV_TROUBLE", trouble},
                            {"ROOK_ENV_PASSWORD", "open sesame"}});
    UNSCOPED_INFO(trial.command << '\n' << trial.output);
    return trial;
  }

  test::TempDir repo;
  model::Model model = model::load_model(ROOK_SOURCE_DIR "/tests/regression/gym/rook/rook.yaml");
};

model::Model with_commands(const std::string& start, const std::string& test) {
  model::Model model;
  model.app.start = expr::Template::parse(start);
  model.app.test = expr::Template::parse(test);
  return model;
}

TEST_CASE("the runner follows from the commands, and then from the files") {
  struct Project {
    std::string start;
    std::string test;
    std::vector<std::string> files;
    Runner runner;
  };
  const auto project = GENERATE(values<Project>({
      {"./run", ".venv/bin/pytest -q", {"package.json"}, Runner::pytest},
      {"./run", "python3.12 -m unittest", {"conftest.py"}, Runner::unittest},
      {"uvicorn app:app", "", {"requirements-dev.txt"}, Runner::pytest},
      {"./app.py", "make test", {}, Runner::unittest},
      {"./run", "npm test", {"requirements.txt"}, Runner::node},
      {"./run", "", {"package.json"}, Runner::node},
      {"go run .", "", {"package.json"}, Runner::plain_python},
      {"./run", "", {"Gemfile", "package.json"}, Runner::plain_python},
      {"", "", {}, Runner::plain_python},
  }));
  const test::TempDir repo;
  for (const std::string& file : project.files) {
    write_file(repo / file, "pytest\n");
  }
  INFO(project.start << " / " << project.test);
  CHECK(detect_runner(with_commands(project.start, project.test), repo.path()) == project.runner);
}

TEST_CASE("a test is run with the project's own interpreter") {
  const auto [test_command, interpreter] = GENERATE(table<std::string, std::string>({
      {".venv/bin/python -m pytest -q", ".venv/bin/python"},
      {". env/bin/activate && pytest", "env/bin/python"},
      {"CI=1 uv run pytest", "uv run python"},
      {"pytest", "python3"},
  }));
  CHECK(test_commands(with_commands("", test_command), Runner::pytest, "t.py").front() ==
        interpreter + " -m pytest rook/regressions/t.py");
}

TEST_CASE_METHOD(Gym, "a test reads as steps and an assertion") {
  const Test python = write_test(model, subject("exact-payments"), Runner::pytest);
  CHECK(python.test.name == "test_cx_001.py");
  CHECK_THAT(python.test.content, Contains(R"(path("/pay/{}", amount.id))"));
  CHECK_THAT(python.test.content,
             Contains(R"(class1 = run.step(open(coach, seats=1)).captured("class"))"));
  CHECK_THAT(python.test.content,
             Contains("assert number(amount.paid) == number(before.amount.paid) + params.amount"));

  const Test node = write_test(model, subject("no-overbooking"), Runner::node);
  CHECK(node.test.name == "cx_001.test.mjs");
  CHECK_THAT(node.test.content, Contains("path`/book/${class_.id}`"));
  CHECK_THAT(node.test.content, Contains("atMost(size(class_.items), class_.seats)"));
}

TEST_CASE_METHOD(Gym, "steps that do not fit the model are refused") {
  Subject misfit = subject("exact-payments");
  misfit.steps.erase(misfit.steps.begin());
  CHECK_THROWS_WITH(write_test(model, misfit, Runner::node), Contains("no earlier step captures"));
  misfit.steps.front().calls.front().action = "swim";
  CHECK_THROWS_WITH(write_test(model, misfit, Runner::node), Contains("no action called 'swim'"));
}

TEST_CASE_METHOD(Gym, "a trial tells a broken rule from a pass and from an error") {
  const Runner runner =
      GENERATE(Runner::pytest, Runner::unittest, Runner::plain_python, Runner::node);
  const Test test = save(subject("exact-payments"), runner);
  const Trial broken = run(test, "on");
  CHECK(broken.result == Result::failed_on_assertion);
  CHECK_THAT(broken.output, Contains("number(amount.paid) = 0.30000000000000004"));
  CHECK(run(test, "off").result == Result::passed);
  CHECK(run(test, "on", "a field is renamed").result == Result::errored);

  write_file(repo / "rook/regressions" / test.test.name, test.test.content + "AssertionError(");
  CHECK(run(test, "on").result == Result::errored);

  std::set<std::string> left;
  for (const auto& entry : fs::recursive_directory_iterator(repo.path())) {
    left.insert(entry.path().filename());
  }
  CHECK(left == std::set<std::string>{"app.py", "installed", "stopped", "rook", "rook.yaml",
                                      "regressions", test.test.name, test.helper.name});
}

TEST_CASE_METHOD(Gym, "a test is run as a script where its runner is not installed") {
  model.app.test = expr::Template::parse(".venv/bin/python -m pytest");
  const Trial trial = run(save(subject("exact-payments"), Runner::pytest), "on");
  CHECK(trial.result == Result::failed_on_assertion);
  CHECK(trial.command == "python3 rook/regressions/test_cx_001.py");
}

TEST_CASE_METHOD(Gym, "a 5xx is an ordinary step only if the counterexample had it too") {
  const Runner runner = GENERATE(Runner::plain_python, Runner::node);
  Subject after_error = subject("exact-payments");
  after_error.steps.insert(after_error.steps.begin() + 1, subject("no-errors").steps.back());
  CHECK(run(save(after_error, runner), "on").result == Result::errored);
  after_error.steps[1].calls.front().status = 500;
  CHECK(run(save(after_error, runner), "on").result == Result::failed_on_assertion);
}

TEST_CASE_METHOD(Gym, "builtins skip the fields that rook found unstable") {
  const Runner runner = GENERATE(Runner::plain_python, Runner::node);
  Subject lenient = subject("refusals");
  lenient.unstable_fields = {"class.seats"};
  CHECK(run(save(lenient, runner), "on").result == Result::passed);
}

TEST_CASE_METHOD(Gym, "a later attempt can break the rule") {
  const Runner runner = GENERATE(Runner::plain_python, Runner::node);
  Subject repeated = subject("no-errors");
  CHECK(run(save(repeated, runner), "off", "a second export fails").result == Result::passed);
  repeated.attempts = 2;
  CHECK(run(save(repeated, runner), "off", "a second export fails").result ==
        Result::failed_on_assertion);
}

}  // namespace
}  // namespace rook::regression
