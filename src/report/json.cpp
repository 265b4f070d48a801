#include "rook/report/json.h"

#include <fmt/format.h>

#include "rook/value/json.h"

namespace rook::report {
namespace {

constexpr int report_version = 1;

Value seconds_value(double seconds) {
  return *Number::parse(fmt::format("{:.4f}", seconds));
}

Value texts_value(const std::vector<std::string>& texts) {
  return Value::List(texts.begin(), texts.end());
}

void add_finding(const pipeline::Finding& finding, Value::Map& rule) {
  const evidence::Counterexample& counterexample = finding.counterexample;
  const search::Effort& effort = finding.found_after;
  rule.emplace_back("cx", finding.file ? Value(counterexample.id) : Value());
  rule.emplace_back("found_after", Value::Map{{"sequences", effort.sequences},
                                              {"requests", effort.requests},
                                              {"seconds", seconds_value(effort.seconds)}});
  rule.emplace_back("minimal_after_seconds", seconds_value(finding.minimal_after_seconds));
  rule.emplace_back("steps", engine::count_steps(counterexample.steps));
  rule.emplace_back("minimal", counterexample.is_minimal.value_or(false));
  rule.emplace_back("reproduced",
                    fmt::format("{}/{}", counterexample.times_broken, counterexample.times_run));
  if (!finding.test) return;
  const bool fails = finding.test->state == pipeline::RegressionTest::State::fails_as_it_should;
  rule.emplace_back("test", Value::Map{{"file", finding.test->file.filename().string()},
                                       {"fails_on_this_code", fails}});
}

}  // namespace

std::string render_json(const pipeline::RunOutcome& outcome) {
  Value::List actions;
  for (const pipeline::ActionOutcome& action : outcome.actions) {
    actions.emplace_back(Value::Map{{"name", action.name},
                                    {"accepted", action.accepted},
                                    {"refused", action.refused},
                                    {"failed", action.failed}});
  }
  Value::List rules;
  for (const pipeline::RuleOutcome& rule : outcome.rules) {
    Value::Map fields{
        {"id", rule.id}, {"status", std::string(to_string(rule.status))}, {"checks", rule.checks}};
    if (rule.finding) add_finding(*rule.finding, fields);
    rules.emplace_back(std::move(fields));
  }
  Value::List problems;
  for (const pipeline::Problem& problem : outcome.problems) {
    problems.emplace_back(Value::Map{{"message", problem.message}, {"hint", problem.hint}});
  }
  const Value report = Value::Map{
      {"version", report_version},
      {"exit_code", static_cast<int>(outcome.exit_code())},
      {"seed", outcome.seed},
      {"sequences", outcome.effort.sequences},
      {"inconclusive", outcome.inconclusive},
      {"steps", outcome.steps},
      {"requests", outcome.effort.requests},
      {"search_seconds", seconds_value(outcome.effort.seconds)},
      {"workers", outcome.workers},
      {"instances", outcome.instances},
      {"actions", std::move(actions)},
      {"rules", std::move(rules)},
      {"skipped_fields", texts_value(outcome.skipped_fields)},
      {"notices", texts_value(outcome.notices)},
      {"problems", std::move(problems)},
  };
  return to_pretty_json(report) + "\n";
}

}  // namespace rook::report
