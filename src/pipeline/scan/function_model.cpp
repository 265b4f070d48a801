#include "function_model.h"

#include <fmt/format.h>

#include "rook/model/load.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::pipeline {

model::Model model_of_function(const std::string& name, const Value& params,
                               const Value::List& known) {
  const Value action = Value::Map{{"request", "POST /call/" + name},
                                  {"params", params},
                                  {"json", "{{ params }}"},
                                  {"parallel", false}};
  const std::string check =
      fmt::format("response.body.raised == null || response.body.raised in {}", to_json(known));
  const Value rule = Value::Map{{"id", name + "-raises-nothing"},
                                {"text", name + " raises nothing."},
                                {"kind", "step"},
                                {"scope", name},
                                {"when", "response.ok"},
                                {"check", check}};
  const Value model = Value::Map{{"version", 1},
                                 {"actions", Value::Map{{name, action}}},
                                 {"rules", Value::List{rule}},
                                 {"search", Value::Map{{"max_steps", 1}, {"shrink_seconds", 20}}}};
  return model::parse_model({"the model of " + name, to_pretty_json(model)});
}

std::optional<Raised> describe_call(evidence::Counterexample& counterexample) {
  const Value* response = counterexample.observed.find("response");
  const Value* found = response != nullptr ? response->find("body") : nullptr;
  if (found == nullptr || text_in(*found, "raised").empty()) return std::nullopt;
  const Value body = *found;

  // An argument that is left to its default is no part of the witness.
  auto& arguments = counterexample.steps.back().calls.front().params;
  std::erase_if(arguments, [](const auto& argument) { return argument.second.find("$default"); });
  counterexample.explanation = fmt::format("{} raises {}\n{}", to_spaced_json(arguments),
                                           text_in(body, "summary"), text_in(body, "call"));
  counterexample.requests.clear();
  counterexample.states.clear();
  counterexample.observed = Value::Map{{"response", Value::Map{{"body", body}}}};
  const Value* documented = body.find("documented");
  return Raised{text_in(body, "raised"), documented != nullptr && *documented == Value(true)};
}

model::Rule rule_against(const std::string& function, const std::string& exception) {
  return {.id = fmt::format("{}-raises-no-{}", function, exception),
          .text = fmt::format("{} raises only what its docstring names.", function),
          .kind = model::RuleKind::step,
          .scope = {function},
          .check = expr::Expression::parse(
              "!response.ok || response.body.raised == null || response.body.documented")};
}

evidence::Replay replay_call(engine::Target& adapter, const evidence::Counterexample& stored,
                             std::optional<int> times) {
  if (stored.steps.size() != 1 || stored.steps.front().calls.size() != 1) {
    throw Error(fmt::format("{} is from a scan, so its one step must be a single call", stored.id));
  }
  const model::Call& call = stored.steps.front().calls.front();
  Value::Map params;
  for (const auto& [name, value] : call.params) {
    params.emplace_back(name, Value::Map{{"choice", Value::List{value}}});
  }
  const model::Model model = model_of_function(call.action, params, {});
  engine::Context context(model, {}, true);
  const evidence::Counterexample fitted =
      evidence::parse_counterexample({stored.id, evidence::serialise(stored)}, &model);
  evidence::Replay replay =
      evidence::replay(context, adapter, fitted, {.times = times, .searches_around = false});
  replay.seen.scanned_module = stored.scanned_module;
  if (replay.verdict == evidence::Replay::Verdict::broken) describe_call(replay.seen);
  if (replay.verdict == evidence::Replay::Verdict::held && replay.refused_step) {
    replay.verdict = evidence::Replay::Verdict::proves_nothing;
    replay.reason = Error("the stored arguments can no longer be made, so nothing was called",
                          "If that is the fix, delete the counterexample and run `rook accept`.");
  }
  return replay;
}

}  // namespace rook::pipeline
