#include "infer/code/settings.h"
#include "infer/patterns/states/life_cycle.h"

// Reads from guards in which states an action is refused.
namespace rook::lawmaker::infer {
namespace {

using Test = Guard::Test;
using States = std::set<const State*>;

bool reads_state(Tokens side, const Guard& guard, const Behaviour& behaviour,
                 const Subject& subject, const LifeCycle& cycle, const Knowledge& knowledge) {
  if (side.size() == 1 && key_of(side[0].text) != cycle.field.key) {
    side = definition_of(side[0].text, *guard.statement);
  }
  const auto accesses = accesses_in(side);
  if (accesses.empty() || accesses[0].key != cycle.field.key || reads_request(accesses[0])) {
    return false;
  }
  const std::string& receiver = accesses[0].receiver;
  if (receiver == key_of(subject.name)) return true;
  const auto rivals = std::ranges::count_if(behaviour.required(), [&](const Subject& other) {
    return other.shape->find(cycle.field.key) != nullptr;
  });
  const bool may_be_sent = receiver.empty() && !behaviour.action->params.empty();
  return rivals == 1 && !may_be_sent && !knowledge.names_another_type(receiver, cycle.shape);
}

// None unless the side is made of literals and constants alone.
States states_spelled(Tokens side, const Guard& guard, const LifeCycle& cycle) {
  States spelled;
  for (const Token& token : side) {
    if (token.is_name() && is_local(token.text, *guard.statement)) return {};
    for (const State& state : cycle.states) {
      if (spells(token, state)) spelled.insert(&state);
    }
  }
  return spelled;
}

void forbid(Prohibitions& prohibitions, const States& named, const Guard& guard,
            const LifeCycle& cycle) {
  const bool refuses_named =
      guard.test == Test::equal || guard.test == Test::among || guard.test == Test::set;
  for (const State& state : cycle.states) {
    if (!named.empty() && named.contains(&state) == refuses_named) prohibitions[&state].add(guard);
  }
}

void compare_with(Tokens side, Guard guard, const LifeCycle& cycle, Prohibitions& prohibitions) {
  if (side.size() == 1 && side[0].is_name()) {
    const Tokens value = definition_of(side[0].text, *guard.statement);
    if (!value.empty()) side = value;
  }
  const auto choice = as_choice(side);
  if (!choice) return forbid(prohibitions, states_spelled(side, guard, cycle), guard, cycle);
  if (!is_setting(choice->condition, *guard.statement)) return;
  guard.switchable = true;
  for (const Tokens option : {choice->first, choice->second}) {
    forbid(prohibitions, states_spelled(option, guard, cycle), guard, cycle);
  }
}

}  // namespace

void add_guarded(Prohibitions& prohibitions, const Behaviour& behaviour, const Subject& subject,
                 const LifeCycle& cycle, const Knowledge& knowledge) {
  for (const Guard& guard : behaviour.handler.guards) {
    if (!guard.provisos.empty() || guard.is_ordering()) continue;
    const auto reads = [&](Tokens side) {
      return reads_state(side, guard, behaviour, subject, cycle, knowledge);
    };
    if (guard.test == Test::set || guard.test == Test::unset) {
      const bool tests_flag = cycle.field.kind == Field::Kind::flag && reads(guard.left);
      if (tests_flag) forbid(prohibitions, {cycle.states.data()}, guard, cycle);
    } else if (reads(guard.left)) {
      compare_with(guard.right, guard, cycle, prohibitions);
    } else if (reads(guard.right)) {
      compare_with(guard.left, guard, cycle, prohibitions);
    }
  }
}

}  // namespace rook::lawmaker::infer
