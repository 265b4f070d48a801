#include <fmt/format.h>

#include "checks/checks.h"
#include "rook/support/text.h"

namespace rook::repair {
namespace {

using Outcome = regression::Trial::Result;

std::string end_of(const std::string& output) {
  constexpr std::size_t most_bytes = 2000;
  if (output.size() <= most_bytes) return to_valid_utf8(output);
  const std::string end = output.substr(output.size() - most_bytes);
  return to_valid_utf8(end.substr(end.find('\n') + 1));
}

}  // namespace

Check check_regression_test(const Trial& trial) {
  const auto outcome = [&](Check::Result result, const char* what, const std::string& output) {
    return Check{Check::Kind::regression_test, result,
                 fmt::format("{} {}", trial.subject.test.test.name, what), end_of(output)};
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
