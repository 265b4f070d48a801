#include "wire/findings.h"

#include <array>

#include "rook/value/json.h"
#include "wire/fields.h"

namespace rook::server {
namespace {

Value counterexample_value(const evidence::Counterexample& counterexample) {
  return parse_json({counterexample.id, evidence::serialise(counterexample)});
}

Value test_value(const pipeline::RegressionTest& test) {
  constexpr std::array states{"fails_as_it_should", "passes", "errors", "not_run"};
  return Value::Map{{"file", test.file.filename().string()},
                    {"state", states.at(static_cast<std::size_t>(test.state))},
                    {"output", test.output}};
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

}  // namespace

Value finding_value(const pipeline::Finding& finding) {
  const auto [sequences, requests, seconds] = finding.found_after;
  return Value::Map{{"counterexample", counterexample_value(finding.counterexample)},
                    {"is_saved", finding.file.has_value()},
                    {"steps_before", finding.steps_before},
                    {"found_after", Value::Map{{"sequences", sequences},
                                               {"requests", requests},
                                               {"seconds", seconds_value(seconds)}}},
                    {"expected_because", or_null(finding.expected_because)},
                    {"test", finding.test ? test_value(*finding.test) : Value()}};
}

Value seen_value(const evidence::Counterexample& stored, const evidence::Replay& replay) {
  if (replay.seen.steps.empty()) return {};
  evidence::Counterexample seen = replay.seen;
  seen.id = stored.id;
  seen.rule = stored.rule;
  return counterexample_value(seen);
}

Value diagnosis_value(const repair::Diagnosis& diagnosis) {
  return Value::Map{{"cause", diagnosis.cause},
                    {"lines", list_of(diagnosis.lines, citation_value)},
                    {"files_to_change", texts_value(diagnosis.files_to_change)},
                    {"doubts", texts_value(diagnosis.doubts)}};
}

Value check_value(const repair::Check& check) {
  return Value::Map{{"number", number_of(check.kind)},
                    {"kind", std::string(to_string(check.kind))},
                    {"title", std::string(title_of(check.kind))},
                    {"result", std::string(to_string(check.result))},
                    {"summary", check.summary},
                    {"evidence", check.evidence}};
}

Value fix_value(const pipeline::Fix& fix) {
  return Value::Map{{"cx_id", fix.cx_id},
                    {"verdict", std::string(to_string(fix.verdict))},
                    {"reason", fix.reason},
                    {"hint", fix.hint},
                    {"rounds", fix.rounds},
                    {"diagnosis", diagnosis_value(fix.diagnosis)},
                    {"diff", fix.diff},
                    {"objections", texts_value(fix.objections)},
                    {"checks", list_of(fix.checks, check_value)},
                    {"open_rules", texts_value(fix.open_rules)},
                    {"shipment", fix.shipment ? shipment_value(*fix.shipment) : Value()}};
}

}  // namespace rook::server
