#include "infer/patterns/states/life_cycle.h"

// No more business is done with what was closed, called off or frozen. An action that forgets this
// leaves no line to cite, so these cite the actions that see to it, or the line that closes it.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary shut("closed cancelled called_off voided expired rejected revoked terminated");
const Vocabulary void_states("cancelled called_off voided");
const Vocabulary retirements(
    "delete deactivate disable archive discontinue retire revoke cancel call_off");
const Vocabulary concluded("finalized finalised final ended sealed locked archived submitted");
const Vocabulary standstills("frozen locked blocked suspended disabled inactive deactivated hold");
// Flags that stand for the whole thing, unlike `alerts_enabled`.
const Vocabulary flags_of_use(
    "active enabled listed available open live valid deleted disabled archived deactivated "
    "discontinued retired revoked cancelled");
const Vocabulary payments("pay repay");
// These wind a thing up, or look back on it.
const Vocabulary aftermath(
    "settle collect payout tip rate review vote fine fee adjust credit dispute comment note "
    "message reply report copy clone duplicate");

struct Business {
  const Behaviour& behaviour;
  const Subject& subject;
  const LifeCycle& cycle;
  const Knowledge& knowledge;

  bool adds_to_it() const {
    return std::ranges::any_of(behaviour.effects, [&](const Effect& effect) {
      return effect.subject.name == subject.name && effect.sign > 0 && !effect.param.empty();
    });
  }

  bool changes_an_amount() const {
    return std::ranges::any_of(cycle.shape.quantities(),
                               [&](const Field* field) { return behaviour.changes(field); });
  }

  bool makes_something() const { return !behaviour.action->captures.empty(); }

  // As a bid, an order or a booking does; an edit or a comment does not.
  bool draws_on_it() const {
    if (behaviour.action->request.method != "POST") return false;
    return changes_an_amount()
               ? behaviour.takes_amount() || makes_something()
               : behaviour.takes_amount() && makes_something() && !behaviour.addresses(subject);
  }

  bool is_done_in(const State* state) const {
    return std::ranges::any_of(behaviour.accepted, [&](const Attempt& attempt) {
      return cycle.state_of(attempt.before(subject.name)) == state;
    });
  }
};

bool is_of_the_whole(const LifeCycle& cycle) {
  const Phrase& name = cycle.field.words;
  const Phrase lead = name.before(name.size() - 1);
  const bool is_bare =
      lead.size() == 0 || lead.ends_with(Vocabulary("is")) || lead.mentions(cycle.shape.words);
  return cycle.field.is_status() || (is_bare && name.ends_with(flags_of_use));
}

// Of the actions that do not lead to the state themselves: those may only refuse a repeat.
template <typename Filter>
Grounds refusals_in(const State& state, const Business& business, Filter counts) {
  Grounds refusals;
  for (const Behaviour& sibling : business.knowledge.behaviours) {
    if (sibling.place == business.behaviour.place || business.cycle.is_target_of(sibling, state) ||
        !counts(sibling))
      continue;
    const Grounds guards = guards_against(state, sibling, business.cycle, business.knowledge);
    if (guards) refusals.add(Support::stated, guards.citations.front());
  }
  return refusals;
}

// The state is called so, or nothing ever leaves it though the action belongs to the entity's
// start.
Grounds as_it_is_over(const State& state, const Business& business) {
  const LifeCycle& cycle = business.cycle;
  const bool sounds_over = state.is_dead() || state.is_done() || state.words.has(concluded);
  const bool is_last = sounds_over && !cycle.ways_into(state).empty() &&
                       std::ranges::count(cycle.moves, &state, &LifeCycle::Move::from) == 0 &&
                       business.changes_an_amount() && business.is_done_in(cycle.first);
  const bool fits = state.words.has(shut) ? business.adds_to_it() || business.draws_on_it()
                                          : is_last && business.draws_on_it();
  if (!cycle.field.is_status() || !fits) return {};
  return refusals_in(state, business, [](const Behaviour& /*sibling*/) { return true; });
}

// A withdrawal is refused on a frozen account, so a transfer from it should be.
Grounds as_others_may_not_take(const State& state, const Business& business) {
  // An unverified account, on the other hand, may be barred from one way of paying alone.
  const bool stands_still = state.is_dead() || state.words.has(standstills) ||
                            (state.value == Value(false) && is_of_the_whole(business.cycle));
  if (!stands_still || business.behaviour.words.has(vocabulary::levies)) return {};
  for (const Effect& effect : business.behaviour.effects) {
    if (effect.subject.name != business.subject.name || effect.sign > 0 || effect.param.empty())
      continue;
    return refusals_in(state, business, [&](const Behaviour& sibling) {
      return sibling.moves_by_amount(effect.field, -1) &&
             sibling.action->roles == business.behaviour.action->roles;
    });
  }
  return {};
}

// Nothing new is made from what was taken out of use.
Grounds as_it_is_retired(const State& state, const Business& business) {
  Grounds grounds;
  if (&state == business.cycle.first || !is_of_the_whole(business.cycle) ||
      !business.draws_on_it() || !business.makes_something()) {
    return grounds;
  }
  for (const Behaviour* way : business.cycle.ways_into(state)) {
    if (!way->words.has(retirements) || way->required().size() != 1 ||
        way->required(&business.cycle.shape).empty())
      return {};
    for (const Statement* writer : way->handler.writers_of(business.cycle.field.key)) {
      grounds.add(Support::stated, writer->citation);
    }
  }
  return grounds;
}

}  // namespace

void add_like_siblings(Prohibitions& prohibitions, const Behaviour& behaviour,
                       const Subject& subject, const LifeCycle& cycle, const Knowledge& knowledge) {
  // To withdraw an amount undoes nothing, though to withdraw a bid does.
  const bool is_withdrawal =
      behaviour.words.has(Vocabulary("withdraw")) && behaviour.takes_amount();
  const bool undoes = behaviour.words.has(vocabulary::undoings) && !is_withdrawal;
  if (behaviour.only_reads() || undoes || behaviour.words.has(aftermath) ||
      behaviour.changes(&cycle.field)) {
    return;
  }
  const Business business{behaviour, subject, cycle, knowledge};
  for (const State& state : cycle.states) {
    // A debt outlives the closing of what it is for, but not its voiding.
    if (behaviour.words.has(payments) && !state.words.has(void_states)) continue;
    if (prohibitions.contains(&state) || may_intend(behaviour, subject, state, cycle, knowledge))
      continue;
    for (const auto reason : {as_it_is_over, as_others_may_not_take, as_it_is_retired}) {
      if (const Grounds grounds = reason(state, business)) prohibitions[&state].add(grounds);
    }
  }
}

}  // namespace rook::lawmaker::infer
