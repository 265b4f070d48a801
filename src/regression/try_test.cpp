#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "commands.h"

namespace rook::regression {
namespace {

constexpr std::chrono::minutes time_limit{10};
constexpr std::string_view verdict_mark = "\nrook-verdict: ";

// The helper writes "started" to a file, and then "held" or "broken": a runner's exit code and
// output do not tell the rule's own assertion from any other failure. The script prints that file,
// so that rook opens none that the app could have swapped.
std::string printing_verdict(const std::string& command) {
  constexpr std::string_view script = R"sh(ROOK_VERDICT_FILE=$(mktemp) || exit
export ROOK_VERDICT_FILE
{}
code=$?
printf '{}%s\n' "$(cat "$ROOK_VERDICT_FILE")"
rm -f "$ROOK_VERDICT_FILE"
exit $code)sh";
  return fmt::format(script, command, verdict_mark);
}

// Takes it out of the output.
std::string take_verdict(std::string& output) {
  const auto mark = output.rfind(verdict_mark);
  if (mark == std::string::npos) return {};
  const auto start = mark + verdict_mark.size();
  const auto end = std::min(output.find('\n', start), output.size());
  std::string verdict = output.substr(start, end - start);
  output.erase(mark, end + 1 - mark);
  return verdict;
}

}  // namespace

Trial try_test(const model::Model& model, const Test& test, const Shell& shell,
               Environment environment) {
  environment.try_emplace("ROOK_BASE_URL", "");
  environment["PYTHONDONTWRITEBYTECODE"] = "1";
  environment["PYTEST_ADDOPTS"] = "-p no:cacheprovider";
  Trial trial{.result = Trial::Result::errored};
  for (const std::string& command : test_commands(model, test.runner, test.test.name)) {
    CommandResult run = shell(printing_verdict(command), environment, time_limit);
    const std::string verdict = take_verdict(run.output);
    trial.command = command;
    trial.output = run.output;
    if (!run.exit_code) {
      trial.output += "\nThe test did not end in time.\n";
      break;
    }
    if (verdict == "broken" && run.exit_code != 0)
      trial.result = Trial::Result::failed_on_assertion;
    if (verdict == "held" && run.exit_code == 0) trial.result = Trial::Result::passed;
    // Anything else is the runner's trouble and not the test's, so the next command may do better.
    if (trial.result != Trial::Result::errored || verdict == "started") break;
  }
  return trial;
}

}  // namespace rook::regression
