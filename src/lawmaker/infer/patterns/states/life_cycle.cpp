#include "infer/patterns/states/life_cycle.h"
#include "infer/traffic/ways.h"

namespace rook::lawmaker::infer {
namespace {

std::vector<State> states_of(const Field& field) {
  if (field.kind == Field::Kind::flag) {
    const std::string name = spoken(field.name);
    const std::string adjective = name.starts_with("is ") ? name.substr(3) : name;
    return {{true, adjective, Phrase(adjective)}, {false, "not " + adjective, Phrase()}};
  }
  std::vector<Value> values = field.values;
  if (field.schema != nullptr) {
    values.insert(values.end(), field.schema->choices.begin(), field.schema->choices.end());
  }
  std::vector<State> states;
  for (const Value& value : values) {
    if (!value.is_text() || std::ranges::count(states, value, &State::value) > 0) continue;
    states.push_back({value, spoken(value.as_text()), Phrase(value.as_text())});
  }
  return states;
}

}  // namespace

LifeCycle::LifeCycle(const Shape& shape, const Field& field, const Knowledge& knowledge)
    : shape(shape), field(field), states(states_of(field)) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (first == nullptr && behaviour.creates(&shape) && !behaviour.accepted.empty()) {
      first = state_of(behaviour.accepted.front().after(shape.type));
    }
    if (!behaviour.changes(&field)) continue;
    for (const Attempt& attempt : behaviour.accepted) {
      for (const engine::Entity& entity : attempt.moment->step().entities) {
        if (entity.type != shape.type) continue;
        const State* from = state_of(attempt.moment->before(entity.name));
        const State* to = state_of(&entity.value);
        if (from != nullptr && to != nullptr && from != to) moves.insert({&behaviour, from, to});
      }
    }
  }
}

const State* LifeCycle::state_of(const Value* entity) const {
  const Value* value = field.in(entity);
  if (value == nullptr || is_gone(*entity)) return nullptr;
  const auto found = std::ranges::find(states, *value, &State::value);
  return found == states.end() ? nullptr : &*found;
}

bool LifeCycle::is_target_of(const Behaviour& behaviour, const State& state) const {
  return behaviour.words.mentions(state.words) || std::ranges::any_of(moves, [&](const Move& move) {
           return move.behaviour == &behaviour && move.to == &state;
         });
}

bool LifeCycle::leads_to(const State& from, const State& to) const {
  std::set<const State*> reached{&from};
  for (std::size_t round = 0; round < states.size(); ++round) {
    for (const Move& move : moves) {
      if (reached.contains(move.from)) reached.insert(move.to);
    }
  }
  return reached.contains(&to);
}

std::vector<const Behaviour*> LifeCycle::ways_into(const State& state) const {
  std::vector<const Behaviour*> ways;
  for (const Move& move : moves) {
    if (move.to == &state && std::ranges::count(ways, move.behaviour) == 0)
      ways.push_back(move.behaviour);
  }
  std::ranges::sort(ways, {}, &Behaviour::name);
  return ways;
}

bool may_intend(const Behaviour& behaviour, const Subject& subject, const State& state,
                const LifeCycle& cycle, const Knowledge& knowledge) {
  const auto names_it = [&](const Statement* statement) {
    if (cycle.field.kind == Field::Kind::flag)
      return statement->names(cycle.field.key) && statement->is_control();
    return std::ranges::any_of(statement->tokens,
                               [&](const Token& token) { return spells(token, state); });
  };
  const auto says_it = [&](const Sentence& sentence) {
    return sentence.words.mentions(state.words);
  };
  const auto tests_field = [&](const Guard& guard) {
    return guard.statement->names(cycle.field.key) && !guard.is_ordering();
  };
  Prohibitions read;
  add_guarded(read, behaviour, subject, cycle, knowledge);
  return behaviour.handler.own.empty() || std::ranges::any_of(behaviour.handler.reach, names_it) ||
         std::ranges::any_of(behaviour.sentences, says_it) ||
         (read.empty() && std::ranges::any_of(behaviour.handler.guards, tests_field));
}

Grounds guards_against(const State& state, const Behaviour& behaviour, const LifeCycle& cycle,
                       const Knowledge& knowledge) {
  Prohibitions prohibitions;
  for (const Subject& subject : behaviour.required(&cycle.shape)) {
    add_guarded(prohibitions, behaviour, subject, cycle, knowledge);
  }
  return prohibitions[&state];
}

model::Sequence way_to_try_in(const std::vector<Value>& states, const Behaviour& behaviour,
                              const Subject& subject, const LifeCycle& cycle,
                              const Knowledge& knowledge) {
  // Other entities that it needs may not have been made on the way.
  if (behaviour.required().size() != 1) return {};
  const Moment* soonest = nullptr;
  std::string name;
  for (const Moment& moment : knowledge.moments) {
    if (soonest != nullptr && soonest->index <= moment.index) continue;
    for (const engine::Entity& entity : moment.step().entities) {
      const State* state =
          entity.type == cycle.shape.type ? cycle.state_of(&entity.value) : nullptr;
      if (state == nullptr || std::ranges::count(states, state->value) == 0) continue;
      soonest = &moment;
      name = entity.name;
    }
  }
  if (soonest == nullptr) return {};
  model::Sequence steps = steps_up_to(*soonest, knowledge.model);
  const auto makes_it = [&](const model::Call& call) {
    return std::ranges::count(call.captures, std::pair(cycle.shape.type, name)) > 0;
  };
  if (std::ranges::none_of(steps, [&](const model::Step& step) {
        return std::ranges::any_of(step.calls, makes_it);
      }))
    return {};
  steps.push_back({.calls = {{.action = behaviour.name(), .refs = {{subject.name, name}}}}});
  return steps;
}

bool spells(const Token& token, const State& state) {
  if (!state.value.is_text()) return false;
  const std::string key = key_of(token.text);
  const std::string wanted = key_of(state.value.as_text());
  if (token.kind == Token::Kind::text) return key == wanted;
  const bool is_constant = token.is_name() && token.text[0] >= 'A' && token.text[0] <= 'Z';
  return is_constant &&
         (key == wanted || key.ends_with("status" + wanted) || key.ends_with("state" + wanted));
}

}  // namespace rook::lawmaker::infer
