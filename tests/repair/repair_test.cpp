#include <catch2/catch.hpp>

#include "checks/checks.h"
#include "common/temp_dir.h"
#include "roles/edits.h"
#include "rook/model/load.h"
#include "rook/repair/limits.h"
#include "rook/support/files.h"

namespace rook::repair {
namespace {

namespace fs = std::filesystem;
using Result = Check::Result;

// Through the real script, with a command that prints what a runner would.
TestRun run_printing(const std::string& output, int exit_code) {
  const std::string command =
      "printf %s " + shell_quote(output) + "; exit " + std::to_string(exit_code);
  return read_test_run(run_command({listing_results(command), ".", current_environment()},
                                   std::chrono::seconds(60)));
}

struct Runner {
  const char* name;
  const char* first_fails;  // Of three tests.
  const char* second_fails;
};

TEST_CASE("with a test failing before, only a different failure fails the check") {
  const Runner runner = GENERATE(
      Runner{"pytest",
             "PASSED t.py::b\nPASSED t.py::c[1 - 2]\nFAILED t.py::a - assert 1\n1 failed, 2 passed "
             "in 0.1s\n",
             "PASSED t.py::a\nPASSED t.py::c[1 - 2]\nFAILED t.py::b - assert 2\n1 failed, 2 passed "
             "in 0.2s\n"},
      Runner{"unittest", "FAIL: test_a (t.T.test_a)\nRan 3 tests in 0.0s\nFAILED (failures=1)\n",
             "ERROR: test_b (t.T.test_b)\nRan 3 tests in 0.0s\nFAILED (errors=1)\n"},
      Runner{"TAP", "not ok 1 - a\nok 2 - b\nok 3 - c\n# pass 2\n",
             "ok 1 - a\nnot ok 2 - b\nok 3 - c\n# pass 2\n"},
      Runner{"node", "✖ a (1.2ms)\n✔ b (0.3ms)\n✔ c (2ms)\nℹ pass 2\n",
             "✔ a (1.1ms)\n✖ b (0.4ms)\n✔ c (3ms)\nℹ pass 2\n"},
      Runner{"jest", "  \x1b[1m● till › a\x1b[22m\nTests:       1 failed, 2 passed, 3 total\n",
             "  ● till › b\nTests:       1 failed, 2 passed, 3 total\n"},
      Runner{"go", "--- FAIL: TestA (0.00s)\n--- PASS: TestB (0.00s)\n--- PASS: TestC (0.01s)\n",
             "--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.02s)\n--- PASS: TestC (0.00s)\n"},
      Runner{"Maven",
             "[ERROR] T.a -- Time elapsed: 0.1 s <<< FAILURE!\n"
             "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0\n",
             "[ERROR] T.b -- Time elapsed: 0.2 s <<< ERROR!\n"
             "[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0\n"});
  CAPTURE(runner.name);
  const TestRun before = run_printing(runner.first_fails, 1);

  CHECK(before.passed_count == 2);
  CHECK(compare_test_runs(before, before).result == Result::passed);
  CHECK(compare_test_runs(before, run_printing(runner.second_fails, 1)).result == Result::failed);
}

TEST_CASE("tests that vanish or are skipped did not pass") {
  const TestRun before = run_printing("Ran 3 tests in 0.0s\nOK\n", 0);
  const auto after = GENERATE(as<std::string>{}, "", "Ran 2 tests in 0.0s\nOK\n",
                              "Ran 3 tests in 0.0s\nOK (skipped=1)\n");

  CHECK(compare_test_runs(before, run_printing(after, 0)).result == Result::failed);
}

TEST_CASE("a new test does not make up for one that is no longer run") {
  const TestRun before = run_printing("ok 1 - a\nok 2 - b\n", 0);

  CHECK(compare_test_runs(before, run_printing("ok 1 - a\nok 2 - c\n", 0)).result ==
        Result::failed);
}

TEST_CASE("an unknown runner is judged by its exit code, if it passed before") {
  const TestRun passing = run_printing("fine\n", 0);
  const TestRun failing = run_printing("bad\n", 3);

  CHECK(compare_test_runs(passing, passing).result == Result::passed);
  CHECK(compare_test_runs(passing, failing).result == Result::failed);
  CHECK(compare_test_runs(failing, passing).result == Result::could_not_run);
  const TestRun empty = run_printing("Ran 0 tests in 0.0s\nOK\n", 0);
  CHECK(compare_test_runs(empty, empty).result == Result::could_not_run);
}

TEST_CASE("a patch stays away from all that judges it") {
  const test::TempDir repo;
  for (const char* name :
       {"app.py", "check.sh", "tests/test_app.py", "src/app.spec.ts", "lib/a.py"}) {
    write_file(repo / name, "text\n");
  }
  fs::create_symlink("../elsewhere", repo / "out");
  write_file(repo / "model.yaml",
             "version: 1\napp: {start: python3 app.py, test: mypy lib/a.py; sh -e ./check.sh; "
             "python3 app.py}\n"
             "actions: {look: {request: GET /}}\n");
  const Source source(repo.path());
  const Limits limits(source, model::load_model(repo / "model.yaml"));

  for (const char* allowed :
       {"app.py", "lib/a.py", "lib/new.py", "tests/test_new.py", "rookery.py"}) {
    CAPTURE(allowed);
    CHECK_FALSE(limits.objection_to(allowed).has_value());
  }
  for (const char* refused :
       {"", ".", "/x", "../x", "lib/../../x", "lib/", "rook/rook.yaml", "Rook/x", "model.yaml",
        ".git/hooks/x", "lib/.GIT/config", "out", "out/x", "app.py/x", "check.sh",
        "tests/test_app.py", "src/app.spec.ts", "lib/conftest.py"}) {
    CAPTURE(refused);
    CHECK(limits.objection_to(refused).has_value());
  }
  CHECK(limits.violations({{"new", git::File{"lib", git::File::Kind::link}}}).size() == 1);
}

TEST_CASE("edits apply only where they are certain, and keep a file's line ends") {
  const auto before = [](const fs::path& path) {
    return path == "a" ? std::optional(git::File{"one\r\ntwo\r\ntwo\r\n"}) : std::nullopt;
  };

  const Edited edited = apply_edits({{"a", "one\ntwo", "1\n2"}, {"b", "", "new\n"}}, before);
  CHECK(edited.problems.empty());
  CHECK(edited.patch ==
        git::Changes{{"a", git::File{"1\r\n2\r\ntwo\r\n"}}, {"b", git::File{"new\n"}}});

  const Edit unsure = GENERATE(Edit{"a", "two", "2"}, Edit{"a", "three", "3"}, Edit{"a", "", "all"},
                               Edit{"b", "one", "1"}, Edit{"a", "one", "[secret]"});
  const Edited refused = apply_edits({unsure}, before);
  CHECK(refused.problems.size() == 1);
  CHECK(refused.patch.empty());
}

}  // namespace
}  // namespace rook::repair
