#pragma once

#include <set>

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// One value of a status, or a flag that is set.
struct State {
  Value value;
  std::string name;
  Phrase words;

  bool is_dead() const { return words.has(vocabulary::dead_states); }
  bool is_done() const { return words.has(vocabulary::done_states); }
};

// The states of one field, and how the traffic moved between them.
class LifeCycle {
 public:
  struct Move {
    const Behaviour* behaviour;
    const State* from;
    const State* to;

    auto operator<=>(const Move&) const = default;
  };

  LifeCycle(const Shape& shape, const Field& field, const Knowledge& knowledge);
  LifeCycle(const LifeCycle&) = delete;

  const State* state_of(const Value* entity) const;
  bool is_target_of(const Behaviour& behaviour, const State& state) const;
  bool leads_to(const State& from, const State& to) const;
  // The actions that bring an entity into the state.
  std::vector<const Behaviour*> ways_into(const State& state) const;

  const Shape& shape;
  const Field& field;
  std::vector<State> states;
  const State* first = nullptr;  // That of a new entity.
  std::set<Move> moves;
};

// What forbids an action in each state.
using Prohibitions = std::map<const State*, Grounds>;

void add_guarded(Prohibitions& prohibitions, const Behaviour& behaviour, const Subject& subject,
                 const LifeCycle& cycle, const Knowledge& knowledge);
void add_worded(Prohibitions& prohibitions, const Behaviour& behaviour, const Subject& subject,
                const LifeCycle& cycle, const Knowledge& knowledge);
void add_like_siblings(Prohibitions& prohibitions, const Behaviour& behaviour,
                       const Subject& subject, const LifeCycle& cycle, const Knowledge& knowledge);

// Whether the action's code or words may have the state in mind: they name it, or look the field up
// in some table that rook cannot read.
bool may_intend(const Behaviour& behaviour, const Subject& subject, const State& state,
                const LifeCycle& cycle, const Knowledge& knowledge);

// What the guards of the action say against the state.
Grounds guards_against(const State& state, const Behaviour& behaviour, const LifeCycle& cycle,
                       const Knowledge& knowledge);

// The shortest recorded way into one of the states, and then the action. Empty if there is none.
model::Sequence way_to_try_in(const std::vector<Value>& states, const Behaviour& behaviour,
                              const Subject& subject, const LifeCycle& cycle,
                              const Knowledge& knowledge);

// Whether the token spells the state: `"paid"`, `PAID` or `StatusPaid`.
bool spells(const Token& token, const State& state);

}  // namespace rook::lawmaker::infer
