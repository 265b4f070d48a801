#include "checks/test_results.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "rook/support/text.h"

namespace rook::repair {
namespace {

constexpr std::string_view end_mark = "\nrook: the output ends with\n";

// Each captures the name of one test.
bool names_a_pass(const std::string& line, std::string& name) {
  static const std::array<RE2, 5> patterns{
      RE2(R"((?:PASSED|XPASS) (\S+::.+))"),             // pytest
      RE2(R"(\s*ok \d+(?: -)? ((?:[^#]|\\#)+))"),       // TAP, with no SKIP or TODO
      RE2(R"(\s*[✓✔√] (.+?)(?: \(?[\d.]+ ?m?s\)?)?)"),  // node, jest, vitest, mocha
      RE2(R"(\s*--- PASS: (\S+).*)"),                   // go
      RE2(R"((?:test )?(.+) \.\.\. ok)"),               // cargo, unittest -v
  };
  return std::ranges::any_of(patterns,
                             [&](const RE2& each) { return RE2::FullMatch(line, each, &name); });
}

bool names_a_failure(const std::string& line, std::string& name) {
  static const std::array<RE2, 9> patterns{
      RE2(R"((?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?)"),  // pytest
      RE2(R"(\s*not ok \d+(?: -)? ((?:[^#]|\\#)+))"),            // TAP
      RE2(R"(\s*[✕✖×✗] (.+?)(?: \(?[\d.]+ ?m?s\)?)?)"),          // node, jest, vitest
      RE2(R"(\s*● (.+ › .+))"),                                  // jest, when not verbose
      RE2(R"(\s*--- FAIL: (\S+).*)"),                            // go
      RE2(R"(test (.+) \.\.\. FAILED)"),                         // cargo
      RE2(R"((?:FAIL|ERROR): (\w+ \(.+\)))"),                    // unittest, Django
      RE2(R"(\[ERROR\] (\S+) .*<<< (?:FAILURE|ERROR)!)"),        // Maven
      RE2(R"((.+ > .+) FAILED)"),                                // Gradle
  };
  return std::ranges::any_of(patterns,
                             [&](const RE2& each) { return RE2::FullMatch(line, each, &name); });
}

std::size_t sum_of(const std::string& line, const RE2& number) {
  std::size_t sum = 0;
  re2::StringPiece rest(line);
  for (std::size_t found = 0; RE2::FindAndConsume(&rest, number, &found);) {
    sum += found;
  }
  return sum;
}

// Adds up the runners' closing lines; one command may hold several runs.
class Totals {
 public:
  void read(const std::string& line) {
    static const RE2 pytest_or_jest(
        R"(^(=+ )?(\d+ \w+, )*\d+ \w+ in [\d.]+s|^\s*Tests:?\s+\d+ |^test result: )");
    static const RE2 passed(R"((\d+) passed)");
    static const RE2 node_or_mocha(R"(^(?:[#ℹ] pass (\d+)$|\s*(\d+) passing))");
    static const RE2 unittest(R"(^Ran (\d+) tests? in )");
    static const RE2 unittest_verdict(R"(^(OK|FAILED) \()");
    static const RE2 maven(R"(Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+$)");
    static const RE2 not_passed(R"((?i)(?:failures|errors|skipped)(?:=|: )(\d+))");
    static const RE2 none(R"(^(=+ )?no tests ran)");

    std::string first;
    std::string second;
    std::size_t count = 0;
    if (RE2::PartialMatch(line, pytest_or_jest) || RE2::PartialMatch(line, none)) {
      add(sum_of(line, passed));
    } else if (RE2::PartialMatch(line, node_or_mocha, &first, &second)) {
      add(std::strtoull((first + second).c_str(), nullptr, 10));
    } else if (RE2::PartialMatch(line, unittest, &count)) {
      add(count);
    } else if (RE2::PartialMatch(line, unittest_verdict)) {
      take(sum_of(line, not_passed));
    } else if (RE2::PartialMatch(line, maven, &count)) {
      add(count);
      take(sum_of(line, not_passed));
    }
  }

  std::optional<std::size_t> passed() const { return passed_; }

 private:
  void add(std::size_t count) { passed_ = passed_.value_or(0) + count; }
  void take(std::size_t count) {
    if (passed_) *passed_ -= std::min(*passed_, count);
  }

  std::optional<std::size_t> passed_;
};

}  // namespace

std::string listing_results(const std::string& command) {
  constexpr std::string_view script = R"sh(log=$(mktemp) || exit
export PYTEST_ADDOPTS="$PYTEST_ADDOPTS -rpfEX" GOFLAGS="$GOFLAGS -v" NO_COLOR=1 CI=true
sh -c {} >"$log" 2>&1
code=$?
grep -aiE 'pass|fail|error|ok|test|✓|✔|√|✕|✖|×|✗|●' "$log" | cut -b 1-400 | tail -c 230000
printf %s {}
tail -n 40 "$log" | cut -b 1-300
rm -f "$log"
exit $code)sh";
  return fmt::format(script, shell_quote(command), shell_quote(end_mark));
}

TestRun read_test_run(const CommandResult& result) {
  const std::string output =
      replace_all(without_terminal_codes(to_valid_utf8(result.output)), "\r", "");
  const std::size_t mark = output.rfind(end_mark);
  TestRun run{.exit_code = result.exit_code};
  run.last_lines = mark == std::string::npos ? output : output.substr(mark + end_mark.size());

  Totals totals;
  std::istringstream lines(output.substr(0, mark));
  for (std::string line, name; std::getline(lines, line);) {
    totals.read(line);
    if (names_a_failure(line, name)) {
      run.failed.insert(name);
    } else if (names_a_pass(line, name)) {
      run.passed.insert(name);
    }
  }
  run.passed_count = totals.passed();
  if (!run.passed_count && !run.passed.empty()) run.passed_count = run.passed.size();
  return run;
}

}  // namespace rook::repair
