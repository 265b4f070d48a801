#include "infer/patterns/amounts/bound.h"
#include "infer/patterns/states/life_cycle.h"

// A state and an amount go together: what is closed was empty, and what is paid up is marked so.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary closings("close delete remove archive terminate");
const Vocabulary must_be_zero("must_be_zero must_be_0 is_not_zero non_zero");
const Vocabulary must_be_empty("must_be_empty not_empty an_empty");
const Vocabulary contents("balance");
const Vocabulary settled_states("paid settled refunded repaid funded");
const Vocabulary in_full("fully in_full nothing_is_due nothing_is_left nothing_remains reaches");

Grounds grounds_for_empty(const Behaviour& behaviour, const Shape& shape, const Field& field,
                          const Knowledge& knowledge) {
  Grounds grounds;
  for (const Guard& guard : behaviour.handler.guards) {
    const bool refuses_any = guard.test == Guard::Test::unequal || guard.test == Guard::Test::above;
    const auto accesses = accesses_in(guard.left);
    if (!refuses_any || !is_zero(guard.right) || !guard.provisos.empty()) continue;
    if (accesses.empty() || accesses.back().key != field.key) continue;
    if (has_any(guard.left, {"-", "+"})) continue;
    if (!knowledge.names_another_type(accesses.back().receiver, shape)) grounds.add(guard);
  }
  for (const Sentence& sentence : behaviour.sentences) {
    const auto zero = sentence.words.find(must_be_zero);
    const bool named = zero && shape.quantity_in(sentence.words.before(zero->begin, 3)) == &field;
    const bool meant =
        sentence.words.has(must_be_empty) && field.words.has(contents) && field.words.size() == 1;
    if ((named || meant) && sentence.is_unconditional())
      grounds.add(Support::stated, sentence.citation);
  }
  return grounds;
}

void propose_empty(const Behaviour& behaviour, const Subject& subject, const Knowledge& knowledge,
                   Docket& docket) {
  if (!behaviour.words.has(closings) || !behaviour.addresses(subject)) return;
  for (const Field* field : subject.shape->quantities()) {
    const Grounds grounds = grounds_for_empty(behaviour, *subject.shape, *field, knowledge);
    if (!grounds) continue;
    docket.consider(
        {.id = fmt::format("{} needs no {}", behaviour.name(), field->name),
         .text = fmt::format("The app refuses {} while the {}'s {} is above zero.",
                             behaviour.name(), spoken(subject.name), spoken(field->name)),
         .scope = {behaviour.name()},
         .when = {subject.was_there(), field->present_in(subject.before()),
                  field->of(subject.before()) + " > 0"},
         .check = "!response.ok",
         .grounds = grounds,
         .may_always_break = true});
  }
}

// Whether the statement sets the state as soon as some amount reaches the whole.
bool marks_when_whole(const Statement& writer, const State& state, const Field& whole) {
  const auto spells_it = [&](const Token& token) { return spells(token, state); };
  if (std::ranges::none_of(writer.tokens, spells_it) || writer.parent == nullptr) return false;
  const Statement& head = condition_of(writer).empty() ? *writer.parent : writer;
  const Tokens condition = condition_of(head);
  return head.names(whole.key) && has_any(condition, {"==", ">=", "<="}) &&
         !has_any(condition, {"&&", "and"});
}

Grounds grounds_for_settled(const Behaviour& behaviour, const State& state, const Field& whole,
                            const LifeCycle& cycle) {
  Grounds grounds;
  for (const Statement* writer : behaviour.handler.writers_of(cycle.field.key)) {
    if (marks_when_whole(*writer, state, whole)) grounds.add(Support::stated, writer->citation);
  }
  // Words alone do not say which field is the whole.
  for (const Sentence& sentence : behaviour.sentences) {
    if (!sentence.words.find_exact(state.words) || !sentence.words.has(in_full)) continue;
    if (!sentence.is_refusal()) grounds.add(Support::implied, sentence.citation);
  }
  return grounds;
}

void propose_settled(const Behaviour& behaviour, const Effect& effect, const Knowledge& knowledge,
                     Docket& docket) {
  const Subject& subject = effect.subject;
  const Field* status = subject.shape->status();
  if (status == nullptr || effect.sign < 0) return;
  const LifeCycle cycle(*subject.shape, *status, knowledge);
  for (const Field* whole : subject.shape->quantities()) {
    if (kinship_of(effect.field->words, whole->words) == Kinship::none) continue;
    for (const State& state : cycle.states) {
      if (!state.words.starts_with(settled_states)) continue;
      const Grounds grounds = grounds_for_settled(behaviour, state, *whole, cycle);
      if (!grounds) continue;
      docket.consider(
          {.id = fmt::format("{} in full is {}", subject.shape->type, state.name),
           .text = fmt::format("When {} brings {}'s {} up to its {}, its {} becomes {}.",
                               behaviour.name(), with_article(subject.shape->type),
                               spoken(effect.field->name), spoken(whole->name),
                               spoken(status->name), state.name),
           .scope = {behaviour.name()},
           .when = {"response.ok", effect.field->present_in(subject.name),
                    whole->present_in(subject.name),
                    fmt::format("{} == {}", effect.field->of(subject.name),
                                whole->of(subject.name))},
           .check = is_one_of(status->of(subject.name), {state.value}),
           .grounds = grounds});
    }
  }
}

}  // namespace

void propose_settlements(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Subject& subject : behaviour.required()) {
      propose_empty(behaviour, subject, knowledge, docket);
    }
    for (const Effect& effect : behaviour.effects) {
      propose_settled(behaviour, effect, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
