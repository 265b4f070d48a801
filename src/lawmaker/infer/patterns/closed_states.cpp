#include "infer/patterns/life_cycle.h"

// Nothing is added to what was closed or called off, where the app's other actions see to that.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary shut("closed cancelled voided expired rejected revoked terminated");
// These wind a thing up, or look back on it.
const Vocabulary aftermath("pay repay settle collect payout tip rate review vote fine fee adjust");

bool adds_to(const Behaviour& behaviour, const Subject& subject) {
  return std::ranges::any_of(behaviour.effects, [&](const Effect& effect) {
    return effect.subject.name == subject.name && effect.sign > 0 && !effect.param.empty();
  });
}

bool names_state(const Behaviour& behaviour, const State& state) {
  const auto spells_it = [&](const Statement* statement) {
    return std::ranges::any_of(statement->tokens,
                               [&](const Token& token) { return spells(token, state); });
  };
  const auto says_it = [&](const Sentence& sentence) {
    return sentence.words.mentions(state.words);
  };
  return std::ranges::any_of(behaviour.handler.reach, spells_it) ||
         std::ranges::any_of(behaviour.sentences, says_it);
}

// Of the actions that do not lead to the state themselves: those may only refuse a repeat.
std::vector<Grounds> refusals_in(const State& state, const Behaviour& behaviour,
                                 const LifeCycle& cycle, const Knowledge& knowledge) {
  std::vector<Grounds> refusals;
  for (const Behaviour& sibling : knowledge.behaviours) {
    if (sibling.place == behaviour.place || cycle.is_target_of(sibling, state)) continue;
    for (const Subject& subject : sibling.required(&cycle.shape)) {
      Prohibitions prohibitions;
      add_guarded(prohibitions, sibling, subject, cycle, knowledge);
      if (prohibitions.contains(&state)) refusals.push_back(prohibitions.at(&state));
    }
  }
  return refusals;
}

}  // namespace

void add_like_siblings(Prohibitions& prohibitions, const Behaviour& behaviour,
                       const Subject& subject, const LifeCycle& cycle, const Knowledge& knowledge) {
  if (!cycle.field.is_status() || !adds_to(behaviour, subject)) return;
  if (behaviour.handler.own.empty() || behaviour.words.has(vocabulary::undoings) ||
      behaviour.words.has(aftermath) || behaviour.changes(&cycle.field)) {
    return;
  }
  for (const State& state : cycle.states) {
    if (!state.words.has(shut) || prohibitions.contains(&state)) continue;
    if (names_state(behaviour, state)) continue;
    for (const Grounds& grounds : refusals_in(state, behaviour, cycle, knowledge)) {
      prohibitions[&state].add(Support::stated, grounds.citations.front());
    }
  }
}

}  // namespace rook::lawmaker::infer
