#include "infer/patterns/states/life_cycle.h"

// An action is refused in the states that the code or the description forbids it in.
namespace rook::lawmaker::infer {
namespace {

bool changed_anything(const Attempt& attempt, const Knowledge& knowledge) {
  for (const engine::Entity& entity : attempt.moment->step().entities) {
    const Shape* shape = knowledge.shape_of(entity.type);
    if (shape == nullptr || entity.role != nullptr) continue;
    const Value* before = attempt.moment->before(entity.name);
    if (before == nullptr) return true;
    for (const Field* field : shape->quantities()) {
      if (field->number_in(before) != field->number_in(&entity.value)) return true;
    }
  }
  return false;
}

// Whether the traffic leaves the prohibition standing.
bool stands(const State& state, const Grounds& grounds, const Behaviour& behaviour,
            const Subject& subject, const LifeCycle& cycle, const Knowledge& knowledge) {
  std::vector<Attempt> tried = behaviour.attempts;
  std::erase_if(tried, [&](const Attempt& attempt) {
    return cycle.state_of(attempt.before(subject.name)) != &state;
  });
  const auto accepted = [](const Attempt& attempt) { return attempt.call().ok; };
  if (grounds.support != Support::stated) {
    return !tried.empty() && std::ranges::none_of(tried, accepted);
  }
  // Cancelling what is cancelled may be accepted, so long as it does nothing.
  if (!cycle.is_target_of(behaviour, state) || std::ranges::none_of(tried, accepted)) return true;
  return std::ranges::any_of(tried, [&](const Attempt& attempt) {
    return accepted(attempt) && changed_anything(attempt, knowledge);
  });
}

// If it is forbidden wherever it was ever accepted, the evidence was about something else.
bool leaves_it_a_use(const std::vector<Value>& forbidden, const Behaviour& behaviour,
                     const Subject& subject, const LifeCycle& cycle) {
  return behaviour.accepted.empty() ||
         std::ranges::any_of(behaviour.accepted, [&](const Attempt& attempt) {
           const State* state = cycle.state_of(attempt.before(subject.name));
           return state != nullptr && std::ranges::count(forbidden, state->value) == 0;
         });
}

void propose_for(const Behaviour& behaviour, const Subject& subject, const LifeCycle& cycle,
                 const Knowledge& knowledge, Docket& docket) {
  Prohibitions prohibitions;
  add_guarded(prohibitions, behaviour, subject, cycle, knowledge);
  add_worded(prohibitions, behaviour, subject, cycle, knowledge);
  add_like_siblings(prohibitions, behaviour, subject, cycle, knowledge);
  Grounds all_grounds;
  std::vector<Value> forbidden;
  std::vector<std::string> names;
  for (const auto& [state, grounds] : prohibitions) {
    if (!stands(*state, grounds, behaviour, subject, cycle, knowledge)) continue;
    forbidden.push_back(state->value);
    names.push_back(state->name);
    all_grounds.add(grounds);
  }
  if (forbidden.empty() || !leaves_it_a_use(forbidden, behaviour, subject, cycle)) return;
  const bool is_brief = names.size() == 1;
  docket.consider({.id = is_brief ? fmt::format("no {} when {}", behaviour.name(), names.front())
                                  : fmt::format("{} checks {} {}", behaviour.name(), subject.name,
                                                cycle.field.name),
                   .text = fmt::format("The app refuses {} when the {} is {}.", behaviour.name(),
                                       spoken(subject.name), listed(names, "or")),
                   .scope = {behaviour.name()},
                   .when = {subject.was_there(), cycle.field.present_in(subject.before()),
                            is_one_of(cycle.field.of(subject.before()), forbidden)},
                   .check = "!response.ok",
                   .grounds = all_grounds,
                   .may_always_break = true,
                   .way_there = way_to_try_in(forbidden, behaviour, subject, cycle, knowledge)});
}

}  // namespace

void propose_allowed_states(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Field& field : shape.fields) {
      if (!field.is_status() && field.kind != Field::Kind::flag) continue;
      const LifeCycle cycle(shape, field, knowledge);
      for (const Behaviour& behaviour : knowledge.behaviours) {
        for (const Subject& subject : behaviour.required(&shape)) {
          propose_for(behaviour, subject, cycle, knowledge, docket);
        }
      }
    }
  }
}

}  // namespace rook::lawmaker::infer
