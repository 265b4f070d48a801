#include "ordering.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rook/engine/trace.h"
#include "rook/value/json.h"

namespace rook::shrink {
namespace {

Number place_in(const std::vector<Value>& values, const Value& value) {
  return static_cast<std::int64_t>(std::ranges::find(values, value) - values.begin());
}

// How far a value is from the param's simplest.
Number distance(const model::Param& param, const Value& value) {
  if (!param.in_range(value)) return place_in(param.edges, value);
  if (param.kind == model::Param::Kind::choice) return place_in(param.choices, value);
  if (param.is_numeric()) {
    const Number offset = value.as_number() - param.simplest().as_number();
    return offset.abs() + (offset < 0 ? param.unit() / 2 : 0);
  }
  Number letters;
  for (const char letter : value.as_text()) {
    letters = letters + (letter - 'a');
  }
  const Number length = static_cast<std::int64_t>(value.as_text().size());
  return length - param.low + letters / (letters + 1);
}

}  // namespace

Complexity complexity_of(const model::Model& model, const model::Sequence& sequence) {
  Complexity complexity{.steps = engine::count_steps(sequence)};
  std::set<std::string> actors;
  for (const model::Step& step : sequence) {
    if (step.kind == model::Step::Kind::parallel) complexity.parallel_members += step.calls.size();
    if (step.is_fault()) ++complexity.faults;
    if (!step.offsets_us.empty()) ++complexity.delayed_groups;
    for (const model::Call& call : step.calls) {
      const model::Action& action = *model.find_action(call.action);
      complexity.actions.push_back(static_cast<std::size_t>(&action - model.actions.data()));
      if (call.actor) complexity.names.push_back(*actors.insert(*call.actor).first);
      for (const auto& [name, entity] : call.refs) {
        if (model.find_actor(entity)) actors.insert(entity);
        complexity.names.push_back(entity);
      }
      for (const model::Param& param : action.params) {
        const Value* given = model::lookup(call.params, param.name);
        const Value value = given != nullptr ? *given : param.simplest();
        if (!param.in_range(value)) ++complexity.edges;
        complexity.distances.push_back(distance(param, value));
        complexity.total_distance = complexity.total_distance + complexity.distances.back();
      }
    }
  }
  complexity.actors = actors.size();
  return complexity;
}

std::string fingerprint(const model::Sequence& sequence) {
  // Entities are numbered anew, since a candidate keeps the names of the sequence that it came
  // from.
  model::Named<std::size_t> numbers;
  std::string text;
  for (const model::Step& step : sequence) {
    text += fmt::format("\n{} {}", static_cast<int>(step.kind), step.offsets_us.size());
    for (const model::Call& call : step.calls) {
      text += fmt::format(" {} {} {}", call.action, call.actor.value_or(""), to_json(call.params));
      for (const auto& [name, entity] : call.refs) {
        const std::size_t* number = model::lookup(numbers, entity);
        text += number != nullptr ? fmt::format(" #{}", *number) : " " + entity;
      }
      for (const auto& [type, entity] : call.captures) {
        numbers.emplace_back(entity, numbers.size());
      }
    }
  }
  return text;
}

}  // namespace rook::shrink
