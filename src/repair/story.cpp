#include "rook/repair/story.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "readings.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::repair {
namespace {

using evidence::Counterexample;
using StepKind = model::Step::Kind;

std::string tell_call(const model::Call& call) {
  constexpr std::size_t longest_value = 80;
  std::string text = fmt::format("{}: {}", call.actor.value_or("anonymous"), call.action);
  for (const auto& [name, entity] : call.refs) {
    text += fmt::format(" {}={}", name, entity);
  }
  for (const auto& [name, value] : call.params) {
    text += fmt::format(" {}={}", name, shorten(to_json(value), longest_value));
  }
  return text;
}

std::string tell_result(const model::Call& call, const evidence::SentRequest* sent) {
  std::string text = sent != nullptr ? sent->request + " -> " : "";
  text += call.status ? std::to_string(*call.status) : "no reply";
  for (const auto& [type, entity] : call.captures) {
    text += ", " + entity;
  }
  return text;
}

std::string tell_step(const Counterexample& counterexample, std::size_t index) {
  const model::Step& step = counterexample.steps[index];
  const std::size_t number = index + 1;
  if (step.kind == StepKind::restart) {
    return fmt::format("{}. the app is killed and started again\n", number);
  }
  if (step.kind == StepKind::retry) {
    return fmt::format("{}. the request before is sent again, byte for byte\n", number);
  }
  const bool is_group = step.kind == StepKind::parallel;
  std::string text = is_group ? fmt::format("{}. at the same time:\n", number) : "";
  for (std::size_t member = 0; member < step.calls.size(); ++member) {
    const model::Call& call = step.calls[member];
    text +=
        fmt::format("{} {} ({})\n", is_group ? "   -" : fmt::format("{}.", number), tell_call(call),
                    tell_result(call, counterexample.find_request(index, member)));
  }
  return text;
}

std::string tell_value(const Value& value, const Secrets& secrets) {
  constexpr std::size_t longest = 1200;
  return shorten(to_valid_utf8(secrets.redact(to_json(value))), longest);
}

// What is new in `sight` since `earlier`.
std::string tell_sight(const engine::Sight& sight, const engine::Sight& earlier,
                       const Secrets& secrets) {
  std::string text;
  for (const Value& response : sight.responses) {
    const Value* body = response.find("body");
    if (body != nullptr && body->is_null()) body = response.find("text");
    if (body != nullptr) text += fmt::format("     reply: {}\n", tell_value(*body, secrets));
  }
  for (std::size_t at = 0; at < sight.entities.size(); ++at) {
    const engine::Entity& entity = sight.entities[at];
    const bool is_same = at < earlier.entities.size() && earlier.entities[at].gone == entity.gone &&
                         earlier.entities[at].reading == entity.reading;
    if (is_same || entity.reading.is_null()) continue;
    text += fmt::format("     {} now reads: {}\n", entity.name,
                        entity.gone ? "gone" : tell_value(entity.reading, secrets));
  }
  if (sight.state.is_map() && !sight.state.as_map().empty() && sight.state != earlier.state) {
    text += fmt::format("     state now reads: {}\n", tell_value(sight.state, secrets));
  }
  return text;
}

}  // namespace

std::string tell_steps(const Counterexample& counterexample) {
  std::string text;
  for (std::size_t index = 0; index < counterexample.steps.size(); ++index) {
    text += tell_step(counterexample, index);
  }
  if (!counterexample.explanation.empty()) text += counterexample.explanation + "\n";
  return printable(text);
}

std::string tell_rule(const model::Rule& rule) {
  std::string text = fmt::format("{}: {}\n", rule.id, rule.text);
  text += fmt::format("scope: {}\n", fmt::join(rule.scope, ", "));
  if (rule.when) text += fmt::format("when: {}\n", rule.when->source());
  return printable(text + fmt::format("check: {}\n", rule.check_source()));
}

std::string tell_with_readings(const engine::Trace& trace, const Secrets& secrets) {
  const Counterexample described = evidence::describe_steps(trace, SIZE_MAX, secrets);
  const engine::Sight nothing;
  std::string text;
  for (std::size_t index = 0; index < described.steps.size(); ++index) {
    text += tell_step(described, index);
    if (index >= trace.sights.size()) continue;
    text += tell_sight(trace.sights[index], index > 0 ? trace.sights[index - 1] : nothing, secrets);
  }
  return printable(text);
}

}  // namespace rook::repair
