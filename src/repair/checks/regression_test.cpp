#include <fmt/format.h>

#include "checks/checks.h"
#include "rook/support/lines.h"

namespace rook::repair {
namespace {

using Outcome = regression::Trial::Result;

}  // namespace

Check check_regression_test(const Trial& trial) {
  const auto outcome = [&](Check::Result result, const char* what, const std::string& output) {
    return Check{Check::Kind::regression_test, result,
                 fmt::format("{} {}", trial.subject.test.test.name, what), last_lines(output)};
  };
  trial.after.stop_app();
  const regression::Trial& before = trial.before.regression_test(trial.subject);
  if (before.result == Outcome::passed) {
    return outcome(Check::Result::could_not_run, "passes without the patch, so it shows nothing",
                   "");
  }
  if (before.result == Outcome::errored) {
    return outcome(Check::Result::could_not_run, "does not reach its assertion without the patch",
                   before.output);
  }
  const regression::Trial after = trial.after.run_regression_test(trial.subject);
  if (after.result == Outcome::passed) {
    return outcome(Check::Result::passed, "failed before, and passes now", "");
  }
  return outcome(
      Check::Result::failed,
      after.result == Outcome::errored ? "no longer reaches its assertion" : "still fails",
      after.output);
}

}  // namespace rook::repair
