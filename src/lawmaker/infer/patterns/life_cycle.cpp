#include "infer/patterns/life_cycle.h"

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
