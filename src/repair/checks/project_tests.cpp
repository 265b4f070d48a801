#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.h"
#include "rook/support/text.h"

namespace rook::repair {
namespace {

using Result = Check::Result;
using Names = std::multiset<std::string>;

Check tests_check(Result result, std::string summary, std::string evidence = {}) {
  return {Check::Kind::project_tests, result, std::move(summary), std::move(evidence)};
}

std::vector<std::string> only_in(const Names& these, const Names& not_those) {
  std::vector<std::string> names;
  std::ranges::set_difference(these, not_those, std::back_inserter(names));
  return names;
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t at = 0; at < std::min(names.size(), most); ++at) {
    text += names[at] + "\n";
  }
  return names.size() > most ? text + fmt::format("and {} more\n", names.size() - most) : text;
}

// Why there is nothing to compare a patched run with.
std::optional<Check> find_no_basis(const TestRun& before) {
  if (!before.exit_code) {
    return tests_check(Result::could_not_run, "they did not end in time, even without the patch");
  }
  if (before.succeeded()) {
    if (before.passed_count != 0) return std::nullopt;
    return tests_check(Result::could_not_run, "the test command runs no test");
  }
  // Without names, one failure could not be told from another.
  if (before.passed_count.value_or(0) > 0 && !before.failed.empty()) return std::nullopt;
  return tests_check(Result::could_not_run,
                     before.passed_count == 0
                         ? "none passes, even without the patch"
                         : "they fail without the patch too, and give no result for each test",
                     before.last_lines);
}

// What both runs agree on. It leaves out flaky tests, and names that hold a time or a random value.
TestRun common_ground(const TestRun& one, const TestRun& other) {
  TestRun common = one.succeeded() ? other : one;
  common.passed.clear();
  common.failed.clear();
  std::ranges::set_intersection(one.passed, other.passed,
                                std::inserter(common.passed, common.passed.end()));
  std::ranges::set_union(one.failed, other.failed,
                         std::inserter(common.failed, common.failed.end()));
  common.passed_count = std::min(one.passed_count, other.passed_count);
  return common;
}

std::string describe_success(const TestRun& before, const TestRun& after) {
  if (!before.passed_count) return "they pass, as before";
  std::string summary = fmt::format("{} passed before, and {} now",
                                    counted(*before.passed_count, "test"), *after.passed_count);
  if (!after.succeeded()) summary += "; the others failed before too";
  return summary;
}

}  // namespace

Check compare_test_runs(const TestRun& before, const TestRun& after) {
  if (auto no_basis = find_no_basis(before)) return *no_basis;
  if (!after.exit_code) return tests_check(Result::failed, "they no longer end in time");

  const auto new_failures = only_in(after.failed, before.failed);
  if (!after.succeeded() && !new_failures.empty()) {
    return tests_check(
        Result::failed,
        fmt::format("{} failed, and did not before", counted(new_failures.size(), "test")),
        listed(new_failures) + after.last_lines);
  }
  if (!after.succeeded() && before.succeeded()) {
    return tests_check(Result::failed,
                       fmt::format("they passed before, and now exit with {}", *after.exit_code),
                       after.last_lines);
  }
  // These two catch tests that are skipped or no longer run.
  if (after.passed_count.value_or(0) < before.passed_count.value_or(0)) {
    return tests_check(
        Result::failed,
        fmt::format("{} passed before, and only {} now", counted(*before.passed_count, "test"),
                    after.passed_count.value_or(0)),
        listed(only_in(before.passed, after.passed)) + after.last_lines);
  }
  const auto missing = only_in(before.passed, after.passed);
  if (!missing.empty() && after.passed.size() >= after.passed_count.value_or(0)) {
    return tests_check(
        Result::failed,
        fmt::format("{} passed before, and no longer", counted(missing.size(), "test")),
        listed(missing));
  }
  return tests_check(Result::passed, describe_success(before, after));
}

Check check_project_tests(const Trial& trial) {
  if (trial.workshop.recipe.test.empty()) {
    return tests_check(Result::could_not_run, "the model has no `app.test`");
  }
  trial.after.stop_app();
  trial.workshop.on_working("Running the project's tests without the patch");
  const TestRun& before = trial.before.project_tests();
  if (auto no_basis = find_no_basis(before)) return *no_basis;
  trial.workshop.on_working("Running the project's tests with the patch");
  Check first = compare_test_runs(before, trial.after.run_project_tests());
  if (first.result == Result::passed) return first;

  trial.workshop.on_working("Running the project's tests again, in case one is flaky");
  const TestRun steady = common_ground(before, trial.before.project_tests_again());
  Check second = compare_test_runs(steady, trial.after.run_project_tests());
  if (second.result == Result::passed) second.summary += " (on a second run; some vary)";
  return second;
}

}  // namespace rook::repair
