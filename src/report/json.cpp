#include "rook/report/json.h"

#include <fmt/format.h>

#include "ci/names.h"
#include "rook/report/report.h"
#include "rook/report/text.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "rook/value/make.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;

Value seconds_value(double seconds) {
  return *Number::parse(fmt::format("{:.4f}", seconds));
}

Value citation_value(const repair::Citation& citation) {
  return Value::Map{{"file", citation.file},
                    {"first_line", citation.first_line},
                    {"last_line", citation.last_line},
                    {"remark", citation.remark},
                    {"excerpt", citation.excerpt}};
}

Value shipment_value(const ship::Shipment& shipment) {
  return Value::Map{{"branch", shipment.branch},
                    {"commit", shipment.commit},
                    {"pull_request_url", shipment.pull_request_url},
                    {"notices", texts_value(shipment.notices)}};
}

Value test_value(const pipeline::RegressionTest& test) {
  const bool fails = test.state == pipeline::RegressionTest::State::fails_as_it_should;
  return Value::Map{{"file", test.file.filename().string()}, {"fails_on_this_code", fails}};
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
  rule.emplace_back("steps_before", finding.steps_before);
  rule.emplace_back("minimal", counterexample.is_minimal.value_or(false));
  rule.emplace_back("reproduced",
                    fmt::format("{}/{}", counterexample.times_broken, counterexample.times_run));
  rule.emplace_back("new", finding.is_new);
  if (finding.expected_because) rule.emplace_back("expected_because", *finding.expected_because);
  if (finding.test) rule.emplace_back("test", test_value(*finding.test));
  if (finding.fix) rule.emplace_back("fix", to_value(*finding.fix));
  const std::string file_text = to_valid_utf8(evidence::serialise(counterexample));
  rule.emplace_back("counterexample", try_parse_json(file_text).value_or(Value()));
}

Value sighting_value(const Sighting& sighting) {
  return Value::Map{{"shard", sighting.shard},
                    {"cx", sighting.cx_id.empty() ? Value() : Value(sighting.cx_id)}};
}

Value rule_value(const RuleOutcome& rule, const Report& report) {
  Value::Map fields{{"id", rule.id},
                    {"status", std::string(to_string(rule.status))},
                    {"checks", rule.checks},
                    {"text", rule.text},
                    {"line", rule.position.line}};
  if (const auto found = report.sightings.find(rule.id); found != report.sightings.end()) {
    fields.emplace_back("found_by", list_of(found->second, sighting_value));
  }
  if (rule.finding) add_finding(*rule.finding, fields);
  return fields;
}

Value action_value(const pipeline::ActionOutcome& action) {
  Value::Map fields{{"name", action.name},
                    {"accepted", action.accepted},
                    {"refused", action.refused},
                    {"failed", action.failed}};
  if (action.expects_refusal) fields.emplace_back("expects_refusal", true);
  return fields;
}

Value problem_value(const pipeline::Problem& problem) {
  Value::Map fields{{"message", problem.message},
                    {"hint", problem.hint},
                    {"kind", std::string(to_string(problem.kind))}};
  if (!problem.subject.empty()) fields.emplace_back("subject", problem.subject);
  if (problem.steps) fields.emplace_back("steps", render_steps(*problem.steps, Style()));
  return fields;
}

Value shard_value(const ShardRun& shard) {
  return Value::Map{{"number", shard.number},
                    {"seed", shard.seed},
                    {"sequences", shard.effort.sequences},
                    {"requests", shard.effort.requests},
                    {"search_seconds", seconds_value(shard.effort.seconds)},
                    {"report", shard.report_file}};
}

}  // namespace

Value to_value(const repair::Diagnosis& diagnosis) {
  return Value::Map{{"cause", diagnosis.cause},
                    {"lines", list_of(diagnosis.lines, citation_value)},
                    {"files_to_change", texts_value(diagnosis.files_to_change)},
                    {"doubts", texts_value(diagnosis.doubts)}};
}

Value to_value(const repair::Check& check) {
  return Value::Map{{"number", number_of(check.kind)},
                    {"kind", std::string(to_string(check.kind))},
                    {"title", std::string(title_of(check.kind))},
                    {"result", std::string(to_string(check.result))},
                    {"summary", check.summary},
                    {"evidence", check.evidence}};
}

Value to_value(const pipeline::Fix& fix) {
  const auto check_value = [](const repair::Check& check) { return to_value(check); };
  return Value::Map{{"cx_id", fix.cx_id},
                    {"verdict", std::string(to_string(fix.verdict))},
                    {"reason", fix.reason},
                    {"hint", fix.hint},
                    {"rounds", fix.rounds},
                    {"seconds", seconds_value(fix.seconds)},
                    {"own_seconds", seconds_value(fix.own_seconds)},
                    {"diagnosis", to_value(fix.diagnosis)},
                    {"diff", fix.diff},
                    {"objections", texts_value(fix.objections)},
                    {"checks", list_of(fix.checks, check_value)},
                    {"open_rules", texts_value(fix.open_rules)},
                    {"shipment", fix.shipment ? shipment_value(*fix.shipment) : Value()}};
}

std::string render_json(const Report& report) {
  const pipeline::RunOutcome& outcome = report.outcome;
  const auto rule_in_report = [&](const RuleOutcome& rule) { return rule_value(rule, report); };
  Value::Map fields{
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
      {"project", report.project.string()},
      {"model", report.model.string()},
      {"model_hash", outcome.model_hash},
      {"actions", list_of(outcome.actions, action_value)},
      {"rules", list_of(outcome.rules, rule_in_report)},
      {"skipped_fields", texts_value(outcome.skipped_fields)},
      {"notices", texts_value(outcome.notices)},
      {"problems", list_of(outcome.problems, problem_value)},
  };
  if (report.is_merged) {
    fields.emplace_back("merged", Value::Map{{"count", outcome.shard.count},
                                             {"shards", list_of(report.shards, shard_value)}});
  } else {
    fields.emplace_back(
        "shard", Value::Map{{"number", outcome.shard.number}, {"count", outcome.shard.count}});
  }
  return to_valid_utf8(to_pretty_json(fields)) + "\n";
}

}  // namespace rook::report
