#include <fmt/format.h>

#include "infer/patterns/amounts/ranges.h"
#include "infer/patterns/patterns.h"
#include "infer/patterns/phrasing.h"
#include "infer/traffic/ways.h"

// A negative amount does not turn an action into its opposite, in an app that refuses such amounts
// elsewhere.
namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t fewest_steps_to_follow = 5;
const Vocabulary signed_things("transaction entry movement posting difference offset score vote");
const Vocabulary signedness("negative signed minus below_zero debit");

// A field that a positive amount always moves one way, or that a new entity gets from it.
struct Follower {
  const Shape* shape = nullptr;
  const Field* field = nullptr;
  bool rises = false;
  bool is_new = false;
};

std::optional<Number> amount_sent(const Attempt& attempt, const model::Param& param) {
  const Value* value = model::lookup(attempt.call().params, param.name);
  return value != nullptr && value->is_number() ? std::optional(value->as_number()) : std::nullopt;
}

// By a whole multiple of the amount, as a total does by the price of so many.
std::optional<Follower> as_multiple(const Behaviour& behaviour, const model::Param& param,
                                    const Subject& subject, const Field& field) {
  std::set<int> signs;
  std::set<Number> amounts;
  std::size_t steps = 0;
  for (const Attempt& attempt : behaviour.accepted) {
    const auto amount = amount_sent(attempt, param);
    const auto then = subject.is_new ? Number(0) : field.number_in(attempt.before(subject.name));
    const auto now = field.number_in(attempt.after(subject.name));
    if (!amount || amount->sign() <= 0 || !then || !now || *then == *now) continue;
    if (!((*now - *then) * 100 / *amount).is_integer()) return std::nullopt;
    if (subject.is_new && *now == *amount) return std::nullopt;  // It only echoes the request.
    signs.insert((*now - *then).sign());
    amounts.insert(*amount);
    ++steps;
  }
  if (signs.size() != 1 || amounts.size() < 3 || steps < fewest_steps_to_follow)
    return std::nullopt;
  return Follower{subject.shape, &field, *signs.begin() > 0, subject.is_new};
}

std::optional<Follower> follower_of(const Behaviour& behaviour, const model::Param& param) {
  for (const Effect& effect : behaviour.effects) {
    // What passes between two of a kind rises in one and falls in the other.
    if (effect.param != param.name || effect.field->optional) continue;
    if (behaviour.moves_by_amount(effect.field, -effect.sign)) continue;
    return Follower{effect.subject.shape, effect.field, effect.sign > 0};
  }
  if (!Phrase(param.name).has(vocabulary::goods)) return std::nullopt;
  for (const Subject& subject : behaviour.subjects) {
    for (const Field* field : subject.shape->quantities()) {
      if (field->optional || !field->words.has(vocabulary::money)) continue;
      if (auto follower = as_multiple(behaviour, param, subject, *field)) return follower;
    }
  }
  return std::nullopt;
}

bool may_be_signed(const Behaviour& behaviour, const model::Param& param) {
  const Phrase names(behaviour.name() + " " + param.name);
  const auto says_so = [](const Sentence& sentence) {
    return sentence.words.has(signedness) && !sentence.is_refusal();
  };
  // Code that compares the amount with zero, and does not refuse it, has a use for either sign.
  const auto looks_at_sign = [&](const Statement* statement) {
    return statement->names(key_of(param.name)) &&
           has_any(statement->tokens, {"0", "abs", "Abs"}) &&
           has_any(statement->tokens, {"<", ">", "<=", ">=", "==", "!=", "abs", "Abs"});
  };
  const bool may_be_discount =
      behaviour.words.has(Vocabulary("line")) && Phrase(param.name).has(vocabulary::money);
  return may_be_discount || names.has(vocabulary::corrections) || names.has(signed_things) ||
         behaviour.action->request.method != "POST" ||
         std::ranges::any_of(behaviour.sentences, says_so) ||
         std::ranges::any_of(behaviour.handler.reach, looks_at_sign);
}

bool finds_fault_with_negatives(const Behaviour& behaviour, const model::Param& param) {
  std::size_t faults = 0;
  for (const Attempt& attempt : behaviour.attempts) {
    if (amount_sent(attempt, param).value_or(Number(0)).sign() >= 0) continue;
    if (attempt.call().ok) return false;
    if (attempt.call().status == 400 || attempt.call().status == 422) ++faults;
  }
  return faults > 0;
}

// The line that moves the field, and the checks that the app's other amounts get.
Grounds grounds_for_sign(const Behaviour& behaviour, const Field& field,
                         const Knowledge& knowledge) {
  Grounds grounds;
  bool is_custom = false;
  for (const Behaviour& other : knowledge.behaviours) {
    for (const model::Param& param : other.action->params) {
      if (other.place == behaviour.place || !param.is_numeric()) continue;
      const Grounds checks = grounds_against_negatives(other, param);
      if (checks) grounds.add(Support::stated, checks.citations.front());
      is_custom = is_custom || checks || finds_fault_with_negatives(other, param);
    }
  }
  const auto writers = behaviour.handler.writers_of(field.key);
  if (!is_custom || writers.empty()) return grounds;
  Grounds with_line;
  with_line.add(Support::stated, writers.front()->citation);
  with_line.add(grounds);
  return with_line;
}

void propose_sign(const Behaviour& behaviour, const model::Param& param, const Knowledge& knowledge,
                  Docket& docket) {
  Candidate candidate{
      .id = fmt::format("no {} with negative {}", behaviour.name(), param.name),
      .scope = {behaviour.name()},
      .when = {model::member_expression("params", param.name) + " < 0"},
      .may_always_break = true,
      .way_there = way_to_send(behaviour.accepted, param.name, -1, knowledge.model)};
  const auto between_two = std::ranges::find_if(behaviour.effects, [&](const Effect& effect) {
    return effect.param == param.name && effect.sign < 0 && !effect.field->optional &&
           behaviour.moves_by_amount(effect.field, 1);
  });
  Follower follower;
  if (between_two != behaviour.effects.end()) {
    const Subject& giver = between_two->subject;
    follower = {giver.shape, between_two->field};
    candidate.check =
        fmt::format("{} <= {}", follower.field->of(giver.name), follower.field->of(giver.before()));
  } else if (const auto found = follower_of(behaviour, param)) {
    follower = *found;
    candidate.check =
        follower.is_new
            ? fmt::format("!response.ok || {} >= 0", follower.field->of(follower.shape->type))
            : none_moved(*follower.shape, *follower.field, !follower.rises);
  } else {
    return;
  }
  candidate.text = fmt::format("A negative {} does not make {} {} {}'s {}.", spoken(param.name),
                               behaviour.name(), follower.rises ? "lower" : "raise",
                               with_article(follower.shape->type), spoken(follower.field->name));
  candidate.grounds = grounds_for_sign(behaviour, *follower.field, knowledge);
  docket.consider(candidate);
}

}  // namespace

void propose_signs(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const model::Param& param : behaviour.action->params) {
      const bool is_tried_negative = param.is_numeric() && param.low.sign() >= 0 &&
                                     std::ranges::count(param.edges, Value(-1)) > 0;
      if (!is_tried_negative || may_be_signed(behaviour, param) ||
          grounds_against_negatives(behaviour, param))
        continue;
      propose_sign(behaviour, param, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
