#include <fmt/ranges.h>

#include "infer/patterns/patterns.h"

// A request that is sent again counts once. A retry is not in `history`, so a field that follows
// from the steps there shows whether it counted twice.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary idempotency("idempotent idempotency dedupe deduplicate");

Grounds ledger_grounds(const Behaviour& behaviour) {
  Grounds grounds;
  if (behaviour.operation != nullptr) {
    for (const openapi::Parameter& parameter : behaviour.operation->parameters) {
      if (!Phrase(parameter.name).has(idempotency)) continue;
      grounds.add(Support::implied,
                  fmt::format("description, {}: takes {}", behaviour.place, parameter.name));
    }
  }
  for (const Sentence& sentence : behaviour.sentences) {
    if (!sentence.words.has(idempotency) || sentence.words.has(vocabulary::negations)) continue;
    grounds.add(Support::implied, sentence.citation);
  }
  if (const Statement* statement = behaviour.handler.find(idempotency)) {
    grounds.add(Support::implied, statement->citation);
  }
  return grounds;
}

std::string sum_over(const std::string& steps, const std::string& param) {
  if (param.empty()) return fmt::format("size({})", steps);
  return fmt::format("sum({}.map(h, {}))", steps, model::member_expression("h.params", param));
}

// What the field starts at when this action makes the entity: nothing if that is zero.
std::optional<std::string> opening_term(const Behaviour& maker, const Shape& shape,
                                        const Field& field) {
  const auto always = [&](const auto& expected) {
    return std::ranges::all_of(maker.accepted, [&](const Attempt& attempt) {
      const std::string* made = model::lookup(attempt.call().captures, shape.type);
      const auto opening =
          field.number_in(made != nullptr ? attempt.moment->after(*made) : nullptr);
      return opening && Value(*opening) == expected(attempt);
    });
  };
  if (always([](const Attempt&) { return Value(0); })) return "";
  for (const model::Param& param : maker.action->params) {
    const auto sent = [&](const Attempt& attempt) {
      const Value* value = model::lookup(attempt.call().params, param.name);
      return value != nullptr ? *value : Value();
    };
    if (!always(sent)) continue;
    const std::string made = fmt::format("h.captures.{0} == {0}._name", shape.type);
    return "+ " + sum_over(accepted_steps({maker.name()}, {made}), param.name);
  }
  return std::nullopt;
}

struct Ledger {
  std::vector<std::string> terms;
  std::vector<std::string> unexplained;  // Actions that may move the field in another way.
};

void enter(Ledger& ledger, const Behaviour& behaviour, const Shape& shape, const Field& field) {
  bool explained = false;
  for (const Effect& effect : behaviour.effects) {
    if (effect.field != &field) continue;
    const std::string own = effect.subject.name == "actor"
                                ? fmt::format("h.actor == {}._name", shape.type)
                                : step_names(effect.subject.name, shape.type);
    ledger.terms.push_back((effect.sign > 0 ? "+ " : "- ") +
                           sum_over(accepted_steps({behaviour.name()}, {own}), effect.param));
    explained = true;
  }
  if (explained) return;
  if (behaviour.creates(&shape) && !behaviour.changes(&field)) {
    const auto opening = opening_term(behaviour, shape, field);
    if (opening && !opening->empty()) ledger.terms.insert(ledger.terms.begin(), *opening);
    if (opening) return;
  } else if (!behaviour.changes(&field) && !behaviour.is_unexplored() &&
             behaviour.handler.writers_of(field.key).empty()) {
    return;
  }
  ledger.unexplained.push_back(behaviour.name());
}

// Checked just after a step of that action, which is where a retry stands.
bool propose_ledger(const Behaviour& retried, const Effect& effect, const Knowledge& knowledge,
                    Docket& docket) {
  const Shape& shape = *effect.subject.shape;
  Ledger ledger;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    enter(ledger, behaviour, shape, *effect.field);
  }
  std::string sum = fmt::to_string(fmt::join(ledger.terms, " "));
  if (sum.starts_with("+ ")) sum.erase(0, 2);
  return docket.consider(
      {.id = retried.name() + " counts once",
       .text = fmt::format("Sent again, {} counts once: {}'s {} follows from the accepted steps.",
                           retried.name(), with_article(shape.type), spoken(effect.field->name)),
       .kind = model::RuleKind::state,
       .scope = {shape.type},
       .when = {fmt::format("last(history).action == {}",
                            model::literal_expression(retried.name())),
                effect.field->present_in(shape.type), none_accepted(ledger.unexplained)},
       .check = fmt::format("{} == {}", effect.field->of(shape.type), sum),
       .grounds = ledger_grounds(retried)});
}

}  // namespace

void propose_ledgers(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (!behaviour.action->idempotent || !ledger_grounds(behaviour)) continue;
    // The fewer actions move a field, the shorter its ledger.
    auto effects = behaviour.effects;
    std::ranges::stable_sort(effects, {}, [&](const Effect& effect) {
      return std::ranges::count_if(knowledge.behaviours, [&](const Behaviour& other) {
        return other.changes(effect.field);
      });
    });
    for (const Effect& effect : effects) {
      if (propose_ledger(behaviour, effect, knowledge, docket)) break;
    }
  }
}

}  // namespace rook::lawmaker::infer
