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

}  // namespace rook::server
