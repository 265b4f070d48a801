#include <fmt/format.h>
#include <fmt/ranges.h>

#include "infer/patterns/patterns.h"
#include "infer/patterns/phrasing.h"
#include "infer/patterns/states/life_cycle.h"

// An action that takes an entity along its usual road does not also take it out of a state at the
// end of one: what was called off does not go ahead, and what is handed over is not called off.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary abandoned("cancelled called_off voided refunded terminated revoked withdrawn");
// One may try again after these, but not skip ahead.
const Vocabulary turned_away("rejected denied closed");
const Vocabulary handed_over(
    "shipped dispatched delivered fulfilled collected picked_up checked_in checked_out departed "
    "redeemed consumed completed");
// These are completed at once, and may be cancelled afterwards.
const Vocabulary money_movements(
    "payment transfer transaction charge deposit withdrawal payout purchase sale");
const Vocabulary cancelling("cancelled called_off");
// A subscription or a task that was called off is often taken up again.
const Vocabulary taken_up("active done");
const Vocabulary leave("any_time any_state any_status even_after even_if regardless");

// The one state that the action takes a live entity to; null if it has none, or several.
const State* destination_of(const Behaviour& behaviour, const LifeCycle& cycle) {
  std::set<const State*> destinations;
  for (const LifeCycle::Move& move : cycle.moves) {
    if (move.behaviour == &behaviour && !move.from->is_dead() && !move.from->words.has(handed_over))
      destinations.insert(move.to);
  }
  return destinations.size() == 1 ? *destinations.begin() : nullptr;
}

bool is_way_back(const State& from, const State& to, const LifeCycle& cycle) {
  if (from.words.has(abandoned)) return !to.is_dead();
  if (from.words.has(turned_away))
    return !to.is_dead() && &to != cycle.first && !cycle.leads_to(to, from);
  if (!from.words.has(handed_over) || cycle.shape.words.ends_with(money_movements)) return false;
  return to.words.has(cancelling);
}

bool is_given_leave(const Behaviour& behaviour, const State& state, const Knowledge& knowledge) {
  const Phrase verb = behaviour.words.from(0, 1);
  return std::ranges::any_of(knowledge.sentences, [&](const Sentence& sentence) {
    const Phrase& words = sentence.words;
    return words.mentions(verb) && !words.has(vocabulary::negations) &&
           (words.has(leave) || words.find_exact(state.words));
  });
}

// Code that refuses to cancel what is delivered has drawn its line after shipping, on purpose.
bool draws_its_own_line(const Behaviour& behaviour, const LifeCycle& cycle,
                        const Knowledge& knowledge) {
  return std::ranges::any_of(cycle.states, [&](const State& state) {
    return state.words.has(handed_over) && guards_against(state, behaviour, cycle, knowledge);
  });
}

// The guards by which other actions hold an entity in the state, and the line that takes it out.
Grounds grounds_for_staying(const State& state, const State& destination,
                            const Behaviour& behaviour, const LifeCycle& cycle,
                            const Knowledge& knowledge) {
  Grounds grounds;
  for (const Behaviour& sibling : knowledge.behaviours) {
    const Grounds guards = guards_against(state, sibling, cycle, knowledge);
    if (guards && sibling.place != behaviour.place)
      grounds.add(Support::stated, guards.citations.front());
  }
  const bool speaks_for_itself = state.words.has(abandoned) && !destination.words.has(taken_up);
  for (const Statement* writer : behaviour.handler.writers_of(cycle.field.key)) {
    if (grounds || speaks_for_itself) grounds.add(Support::stated, writer->citation);
  }
  return grounds;
}

void propose_staying(const Behaviour& behaviour, const Subject& subject, const LifeCycle& cycle,
                     const Knowledge& knowledge, Docket& docket) {
  const State* destination = destination_of(behaviour, cycle);
  if (destination == nullptr) return;
  Candidate candidate{.scope = {behaviour.name()}, .may_always_break = true};
  std::vector<Value> values;
  std::vector<std::string> names;
  for (const State& state : cycle.states) {
    if (!is_way_back(state, *destination, cycle) || cycle.ways_into(state).empty()) continue;
    if (guards_against(state, behaviour, cycle, knowledge) ||
        may_intend(behaviour, subject, state, cycle, knowledge) ||
        is_given_leave(behaviour, state, knowledge) ||
        (state.words.has(handed_over) && draws_its_own_line(behaviour, cycle, knowledge))) {
      continue;
    }
    const Grounds grounds = grounds_for_staying(state, *destination, behaviour, cycle, knowledge);
    if (!grounds) continue;
    candidate.grounds.add(grounds);
    values.push_back(state.value);
    names.push_back(state.name);
  }
  if (values.empty()) return;
  const Field& status = cycle.field;
  candidate.id = fmt::format("no {} after {}", behaviour.name(), fmt::join(names, " or "));
  candidate.text =
      fmt::format("Once {} is {}, {} does not make it {}.", with_article(subject.shape->type),
                  listed(names, "or"), behaviour.name(), destination->name);
  candidate.when = {subject.was_there(), status.present_in(subject.before()),
                    is_one_of(status.of(subject.before()), values)};
  candidate.check = fmt::format("{} != {}", status.of(subject.name),
                                model::literal_expression(destination->value));
  candidate.way_there = way_to_try_in(values, behaviour, subject, cycle, knowledge);
  docket.consider(candidate);
}

}  // namespace

void propose_no_way_back(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    if (shape.status() == nullptr) continue;
    const LifeCycle cycle(shape, *shape.status(), knowledge);
    for (const Behaviour& behaviour : knowledge.behaviours) {
      const auto subjects = behaviour.required(&shape);
      if (subjects.size() != 1 || behaviour.words.has(vocabulary::revivals)) continue;
      propose_staying(behaviour, subjects.front(), cycle, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
