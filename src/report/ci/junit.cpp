#include <fmt/format.h>

#include <algorithm>

#include "markup.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;
using Status = RuleOutcome::Status;

struct Case {
  std::string name;
  std::string result;  // "failure", "error" or "skipped"; empty if it passed.
  std::string message;
  std::string details;
  double seconds = 0;
};

Case case_of_doubtful_rule(const RuleOutcome& rule, const Report& report) {
  for (const pipeline::Problem& problem : report.outcome.problems) {
    if (rule_of(problem, report) != &rule) continue;
    return {rule.id, "error", problem.message, problem.message + "\n" + details_of(problem)};
  }
  const std::string message = fmt::format("rule '{}' was not decided", rule.id);
  return {rule.id, "error", message, message};
}

Case case_of(const RuleOutcome& rule, const Report& report) {
  if (rule.status == Status::held) {
    return {rule.id, "", "", fmt::format("Held in {}.", counted(rule.checks, "check"))};
  }
  if (rule.status == Status::skipped) return {rule.id, "skipped", "left out, or not approved"};
  if (rule.status != Status::broken) return case_of_doubtful_rule(rule, report);

  Case broken{rule.id, "failure", rule.text, describe_finding(rule, report),
              rule.finding ? rule.finding->minimal_after_seconds : 0};
  if (!rule.fails_the_run()) {
    broken.result = "skipped";
    broken.message = "expected: " + *rule.finding->expected_because;
  } else if (!is_failure(rule, report.outcome)) {
    broken.result.clear();
  }
  return broken;
}

std::vector<Case> cases_of(const Report& report) {
  std::vector<Case> cases;
  for (const RuleOutcome& rule : report.outcome.rules) {
    cases.push_back(case_of(rule, report));
  }
  for (const pipeline::Problem& problem : report.outcome.problems) {
    const RuleOutcome* rule = rule_of(problem, report);
    if (rule != nullptr && rule->status != Status::broken) continue;
    cases.push_back(
        {"the run", "error", problem.message, problem.message + "\n" + details_of(problem)});
  }
  // Jenkins objects to a report without cases.
  if (cases.empty()) cases.push_back({"the run", "", "", headline(report.outcome).text});

  // GitLab drops a case whose name it has seen.
  std::map<std::string, int> times_named;
  for (Case& each : cases) {
    if (const int times = ++times_named[each.name]; times > 1) {
      each.name += fmt::format(" ({})", times);
    }
  }
  return cases;
}

Markup render_case(const Case& each, const std::string& suite) {
  const Markup content = each.result.empty()
                             ? element("system-out", {}, each.details)
                             : element(each.result, {{"message", each.message}}, each.details);
  const Attributes attributes{
      {"classname", suite}, {"name", each.name}, {"time", fmt::format("{:.3f}", each.seconds)}};
  return {"  ", element("testcase", attributes, content), "\n"};
}

}  // namespace

std::string render_junit(const Report& report) {
  const auto [number, count] = report.outcome.shard;
  const std::string suite =
      count == 1 || report.is_merged ? "rook" : fmt::format("rook.shard-{}-of-{}", number, count);
  const std::vector<Case> cases = cases_of(report);
  const auto times = [&](const char* result) {
    return std::to_string(std::ranges::count(cases, result, &Case::result));
  };
  Attributes totals{{"name", suite},
                    {"tests", std::to_string(cases.size())},
                    {"failures", times("failure")},
                    {"errors", times("error")},
                    {"time", fmt::format("{:.3f}", report.outcome.effort.seconds)}};
  const Attributes overall = totals;
  totals.emplace_back("skipped", times("skipped"));

  Markup content = "\n";
  for (const Case& each : cases) {
    content += render_case(each, suite);
  }
  const Markup suites =
      element("testsuites", overall, {"\n", element("testsuite", totals, content), "\n"});
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", suites.source());
}

}  // namespace rook::report
