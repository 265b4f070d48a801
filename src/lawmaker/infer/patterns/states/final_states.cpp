#include <fmt/ranges.h>

#include "infer/patterns/states/life_cycle.h"

// A final state stays as it is.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary finality("is_final are_final final_state terminal");
const Vocabulary permanence(
    "permanent permanently irreversible for_good not_be_undone not_be_reopened");
const Vocabulary either("either");

// "An order is then either shipped or cancelled" makes each of them the end of the other's road.
bool sets_apart(const Sentence& sentence, const State& state, const LifeCycle& cycle) {
  const auto mark = sentence.words.find(either);
  if (!mark || !sentence.words.mentions(cycle.shape.words)) return false;
  const Phrase options = sentence.words.from(mark->end, 4);
  const auto ends = std::ranges::count_if(
      cycle.states, [&](const State& other) { return other.is_dead() || other.is_done(); });
  return ends == 2 &&
         std::ranges::all_of(cycle.states,
                             [&](const State& other) {
                               return options.find_exact(other.words).has_value() ==
                                      (other.is_dead() || other.is_done());
                             }) &&
         options.find_exact(state.words);
}

Grounds grounds_of(const State& state, const LifeCycle& cycle, const Knowledge& knowledge) {
  // What cannot be undone may still go on, as a cancelled order does to `refunded`.
  const bool is_last = state.is_dead() && std::ranges::count_if(cycle.states, &State::is_dead) == 1;
  const auto says_final = [&](const Sentence& sentence) {
    return sentence.is_unconditional() &&
           ((sentence.words.has(finality) && !sentence.words.has(vocabulary::negations)) ||
            (is_last && sentence.words.has(permanence)));
  };
  Grounds grounds;
  for (const Sentence& sentence : cycle.field.sentences) {
    const auto mark = sentence.words.find(finality);
    if (mark && says_final(sentence) &&
        sentence.words.before(mark->begin, 4).find_exact(state.words)) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  for (const Sentence& sentence : knowledge.sentences) {
    const bool names_it = sentence.words.find_exact(state.words) &&
                          sentence.words.mentions(cycle.shape.words) &&
                          (state.is_dead() || state.is_done());
    if (names_it && (says_final(sentence) || sets_apart(sentence, state, cycle))) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.required(&cycle.shape).empty() || !cycle.is_target_of(behaviour, state)) continue;
    for (const Sentence& sentence : behaviour.sentences) {
      if (state.is_dead() && says_final(sentence)) grounds.add(Support::stated, sentence.citation);
    }
  }
  return grounds;
}

// An action that is meant to leave the state: it is named so, or it leaves no other.
bool has_way_out(const State& state, const LifeCycle& cycle) {
  return std::ranges::any_of(cycle.moves, [&](const LifeCycle::Move& move) {
    const auto from_elsewhere = [&](const LifeCycle::Move& other) {
      return other.behaviour == move.behaviour && other.from != &state;
    };
    return move.from == &state && (move.behaviour->words.has(vocabulary::revivals) ||
                                   std::ranges::none_of(cycle.moves, from_elsewhere));
  });
}

Candidate stays(const std::vector<const State*>& states, const LifeCycle& cycle,
                const Knowledge& knowledge) {
  const std::string& type = cycle.shape.type;
  std::vector<Value> values;
  std::vector<std::string> names;
  for (const State* state : states) {
    values.push_back(state->value);
    names.push_back(state->name);
  }
  const std::string before = "before." + type;
  Candidate candidate{
      .id = fmt::format("{} {} is final", fmt::join(names, " or "), type),
      .text = fmt::format("Once {} is {}, it stays so.", with_article(type), listed(names, "or")),
      .when = {cycle.field.present_in(before), is_one_of(cycle.field.of(before), values)},
      .check = fmt::format("{} == {}", cycle.field.of(type), cycle.field.of(before))};
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.only_reads() || behaviour.words.has(vocabulary::revivals)) continue;
    if (std::ranges::count(behaviour.required(&cycle.shape), type, &Subject::name) == 0) continue;
    candidate.scope.push_back(behaviour.name());
  }
  return candidate;
}

}  // namespace

void propose_final_states(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    if (shape.status() == nullptr) continue;
    const LifeCycle cycle(shape, *shape.status(), knowledge);
    std::vector<const State*> cited;
    std::vector<const State*> mined;
    Grounds all_grounds;
    for (const State& state : cycle.states) {
      const Grounds grounds = grounds_of(state, cycle, knowledge);
      all_grounds.add(grounds);
      if (grounds) {
        cited.push_back(&state);
      } else if ((state.is_dead() || state.is_done()) && !has_way_out(state, cycle)) {
        mined.push_back(&state);
      }
    }
    for (const auto* states : {&cited, &mined}) {
      Candidate candidate = stays(*states, cycle, knowledge);
      if (states == &cited) candidate.grounds = all_grounds;
      if (!states->empty() && !candidate.scope.empty()) docket.consider(candidate);
    }
  }
}

}  // namespace rook::lawmaker::infer
