#include "infer/traffic/ways.h"

#include <algorithm>
#include <set>

namespace rook::lawmaker::infer {
namespace {

// Whether the step made or named one of the entities, and did more than fail or look.
bool bears_on(const model::Step& step, const std::set<std::string>& entities,
              const model::Model& model) {
  const auto is_involved = [&](const auto& pair) { return entities.contains(pair.second); };
  return std::ranges::any_of(step.calls, [&](const model::Call& call) {
    if (std::ranges::any_of(call.captures, is_involved)) return true;
    if (!call.ok || model.find_action(call.action)->request.method == "GET") return false;
    // A step that names nothing, such as a top-up, acts on its actor.
    if (call.refs.empty() && call.captures.empty())
      return entities.contains(call.actor.value_or(""));
    return std::ranges::any_of(call.refs, is_involved);
  });
}

}  // namespace

model::Sequence steps_up_to(const Moment& moment, const model::Model& model) {
  model::Sequence steps;
  std::set<std::string> entities;
  bool is_needed = true;
  for (std::size_t index = moment.index + 1; index-- > 0;) {
    model::Step step = moment.recording->steps[index].record.step;
    if (!is_needed && (step.is_fault() || !bears_on(step, entities, model))) continue;
    // A fault needs the step before it.
    is_needed = step.is_fault();
    for (const model::Call& call : step.calls) {
      if (call.actor) entities.insert(*call.actor);
      for (const auto& [name, entity] : call.refs) {
        entities.insert(entity);
      }
    }
    step.offsets_us.clear();
    steps.insert(steps.begin(), std::move(step));
  }
  return steps;
}

model::Sequence way_to_send(const std::vector<Attempt>& attempts, const std::string& param,
                            const Value& value, const model::Model& model) {
  if (attempts.empty()) return {};
  const Attempt& soonest = *std::ranges::min_element(
      attempts, {}, [](const Attempt& attempt) { return attempt.moment->index; });
  model::Sequence steps = steps_up_to(*soonest.moment, model);
  if (Value* sent = model::lookup(steps.back().calls.front().params, param)) *sent = value;
  return steps;
}

}  // namespace rook::lawmaker::infer
