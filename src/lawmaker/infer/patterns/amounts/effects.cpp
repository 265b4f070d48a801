#include "infer/patterns/patterns.h"

// An accepted amount moves a field by just that amount, and moving value neither makes nor loses
// it.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary movings("transfer move merge send combine consolidate give");
const Vocabulary holdings("balance stock quantity on_hand points credits coins funds gold");
const Vocabulary surcharges("fee commission exchange convert bonus interest tax");

// A fee or a cap may apply so seldom that the traffic never shows it.
bool may_adjust(const Handler& handler, const std::string& param) {
  const auto adjusts = [&](const Statement* statement) {
    const bool caps =
        statement->names(key_of(param)) && has_any(statement->tokens, {"min", "max", "Min", "Max"});
    return caps && guards_in(*statement, statement->line).empty();
  };
  return handler.find(surcharges) != nullptr || std::ranges::any_of(handler.own, adjusts);
}

// The line that adds to the field or takes from it, if the handler has no second way to set it.
Grounds grounds_of(const Effect& effect, const Behaviour& behaviour) {
  const auto writers = behaviour.handler.writers_of(effect.field->key);
  const auto moved = std::ranges::count(behaviour.effects, effect.field, &Effect::field);
  Grounds grounds;
  if (std::ssize(writers) > moved || may_adjust(behaviour.handler, effect.param)) return grounds;
  for (const Statement* writer : writers) {
    const bool fits = effect.sign > 0 ? has_any(writer->tokens, {"+", "+=", "add"})
                                      : has_any(writer->tokens, {"-", "-=", "subtract"});
    if (fits && !has_any(writer->tokens, {"min", "max", "*", "/"})) {
      grounds.add(Support::implied, writer->citation);
    }
  }
  return grounds;
}

std::string is_distinct(const Subject& subject, const Behaviour& behaviour) {
  std::vector<std::string> terms;
  for (const Subject& other : behaviour.subjects) {
    if (other.shape != subject.shape || other.name == subject.name || other.is_new) continue;
    terms.push_back(fmt::format("{}._name != {}._name", std::min(subject.name, other.name),
                                std::max(subject.name, other.name)));
  }
  return conjunction(terms);
}

void propose_moves(const Behaviour& behaviour, Docket& docket) {
  Candidate candidate{.id = behaviour.name() + " moves the amount",
                      .scope = {behaviour.name()},
                      .when = {"response.ok"}};
  std::vector<std::string> checks;
  std::vector<std::string> moves;
  for (const Effect& effect : behaviour.effects) {
    const Grounds grounds = grounds_of(effect, behaviour);
    if (effect.param.empty() || !grounds) continue;
    const Subject& subject = effect.subject;
    candidate.grounds.add(grounds);
    candidate.when.insert(
        candidate.when.end(),
        {subject.is_there(), is_distinct(subject, behaviour),
         effect.field->present_in(subject.before()), effect.field->present_in(subject.name)});
    checks.push_back(fmt::format("{} == {} {} {}", effect.field->of(subject.name),
                                 effect.field->of(subject.before()), effect.sign > 0 ? '+' : '-',
                                 model::member_expression("params", effect.param)));
    moves.push_back(fmt::format("{} the {}'s {} by the {}", effect.sign > 0 ? "raises" : "lowers",
                                spoken(subject.name), spoken(effect.field->name),
                                spoken(effect.param)));
  }
  if (checks.empty()) return;
  candidate.check = conjunction(checks);
  candidate.text = fmt::format("An accepted {} {}.", behaviour.name(), listed(moves, "and"));
  docket.consider(candidate);
}

Grounds grounds_for_conserving(const Behaviour& behaviour, const Field& field) {
  Grounds grounds;
  for (const Statement* writer : behaviour.handler.writers_of(field.key)) {
    grounds.add(Support::implied, writer->citation);
  }
  for (const Sentence& sentence : behaviour.sentences) {
    if (sentence.words.has(surcharges)) return {};
    if (sentence.words.has(movings)) grounds.add(Support::implied, sentence.citation);
  }
  return behaviour.handler.find(surcharges) == nullptr ? grounds : Grounds();
}

// Steps between two entities are rare in the traffic, so the name and the code count too.
bool passes_between(const Behaviour& behaviour, const Field& field) {
  const Movement movement = behaviour.movement(&field);
  if (movement.rises && movement.falls) return true;
  const auto says_so = [](const Sentence& sentence) { return sentence.words.has(movings); };
  return (behaviour.words.has(movings) || std::ranges::any_of(behaviour.sentences, says_so)) &&
         field.words.has(holdings) &&
         (behaviour.changes(&field) || !behaviour.handler.writers_of(field.key).empty());
}

void propose_conservation(const Behaviour& behaviour, const Shape& shape, Docket& docket) {
  const auto parties = std::ranges::count_if(behaviour.subjects, [&](const Subject& subject) {
    return subject.shape == &shape && !subject.is_new;
  });
  if (parties < 2) return;
  for (const Field* field : shape.quantities()) {
    if (field->optional || !passes_between(behaviour, *field)) continue;
    const std::string each = shape.variable();
    const std::string values = fmt::format("all.{}.map({}, {})", shape.type, each, field->of(each));
    const bool kept = docket.consider(
        {.id = fmt::format("{} conserves {}", behaviour.name(), field->name),
         .text = fmt::format("The {} of all {}s together is the same after {} as before.",
                             spoken(field->name), spoken(shape.type), behaviour.name()),
         .scope = {behaviour.name()},
         .when = {"response.ok"},
         .check = fmt::format("sum({0}) == sum(before.{0})", values),
         .grounds = grounds_for_conserving(behaviour, *field)});
    if (kept) return;
  }
}

}  // namespace

void propose_effects(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    propose_moves(behaviour, docket);
    for (const Shape& shape : knowledge.shapes) {
      propose_conservation(behaviour, shape, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
