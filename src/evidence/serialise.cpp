#include "serialise.h"

#include <fmt/format.h>

#include "rook/engine/trace.h"
#include "rook/evidence/witness.h"
#include "rook/value/json.h"
#include "rook/value/make.h"

namespace rook::evidence {
namespace {

using StepKind = model::Step::Kind;

Value call_value(const model::Call& call) {
  Value::Map fields{{"action", call.action},
                    {"actor", or_null(call.actor)},
                    {"params", call.params},
                    {"refs", Value::Map(call.refs.begin(), call.refs.end())}};
  if (!call.captures.empty()) {
    fields.emplace_back("captures", Value::Map(call.captures.begin(), call.captures.end()));
  }
  fields.emplace_back("status", or_null(call.status));
  fields.emplace_back("ok", call.ok);
  return fields;
}

Value step_value(const model::Step& step) {
  if (step.is_fault()) {
    return Value::Map{{"fault", step.kind == StepKind::restart ? "restart" : "retry"}};
  }
  if (step.kind == StepKind::single) return call_value(step.calls.front());
  Value::Map fields{{"parallel", list_of(step.calls, call_value)}};
  if (!step.offsets_us.empty()) {
    fields.emplace_back("offsets_us", Value::List(step.offsets_us.begin(), step.offsets_us.end()));
  }
  return fields;
}

Value request_value(const SentRequest& sent) {
  Value::Map fields{
      {"step", sent.step}, {"request", sent.request}, {"status", or_null(sent.status)}};
  if (!sent.reply.empty()) fields.emplace_back("reply", sent.reply);
  return fields;
}

Value evidence_value(const Counterexample& counterexample) {
  const std::string& method = counterexample.shrink_method;
  const Value shrinking = Value::Map{{"method", method.empty() ? Value() : Value(method)},
                                     {"steps_before", or_null(counterexample.steps_before)},
                                     {"steps_after", engine::count_steps(counterexample.steps)},
                                     {"finished", or_null(counterexample.is_minimal)}};
  const bool counted = counterexample.was_replayed;
  const Value replays = Value::Map{{"run", counted ? counterexample.times_run : 0},
                                   {"broken", counted ? counterexample.times_broken : 0}};
  return Value::Map{{"label", std::string(to_string(label_of(counterexample)))},
                    {"witness_hash", witness_hash(counterexample)},
                    {"shrinking", shrinking},
                    {"replays", replays}};
}

}  // namespace

Value rule_value(const model::Rule& rule) {
  const Value scope = rule.scope.size() == 1
                          ? Value(rule.scope.front())
                          : Value(Value::List(rule.scope.begin(), rule.scope.end()));
  Value::Map fields{{"id", rule.id},
                    {"text", rule.text},
                    {"kind", std::string(to_string(rule.kind))},
                    {"scope", scope},
                    {"when", rule.when ? Value(rule.when->source()) : Value()},
                    {"check", rule.check_source()}};
  if (rule.settle_ms > 0) fields.emplace_back("settle_ms", rule.settle_ms);
  return fields;
}

Value steps_value(const model::Sequence& steps) {
  return list_of(steps, step_value);
}

std::string serialise(const Counterexample& counterexample) {
  const auto& skipped = counterexample.skipped_fields;
  Value::Map file{
      {"version", counterexample_version},
      {"cx_id", counterexample.id},
      {"rule", rule_value(counterexample.rule)},
      {"steps", steps_value(counterexample.steps)},
      {"violated_at_step", counterexample.violated_at_step},
      {"observed", counterexample.observed},
      {"expected", counterexample.rule.check_source()},
      {"reproduced", fmt::format("{}/{}", counterexample.times_broken, counterexample.times_run)},
      {"flaky", counterexample.is_flaky},
      {"seed", counterexample.seed},
      {"model_hash", counterexample.model_hash},
      {"created_at", counterexample.created_at},
      {"minimal", or_null(counterexample.is_minimal)},
      {"explanation", counterexample.explanation},
      {"requests", list_of(counterexample.requests, request_value)},
      {"states", counterexample.states},
      {"skipped_fields", Value::List(skipped.begin(), skipped.end())},
      {"evidence", evidence_value(counterexample)},
  };
  if (!counterexample.scanned_module.empty()) {
    file.emplace_back("scanned_module", counterexample.scanned_module);
  }
  return to_pretty_json(file) + "\n";
}

}  // namespace rook::evidence
