#include "infer/patterns/amounts/bound.h"

// The amounts that an action accepted stay within a field, where no field keeps their sum.
namespace rook::lawmaker::infer {
namespace {

const model::Param* sole_amount(const model::Action& action) {
  const auto is_amount = [](const model::Param& param) { return param.is_numeric(); };
  if (std::ranges::count_if(action.params, is_amount) != 1) return nullptr;
  return &*std::ranges::find_if(action.params, is_amount);
}

Grounds grounds_of(const Behaviour& behaviour, const Shape& shape, const Field& whole,
                   const Knowledge& knowledge) {
  // "At most the room's seats" limits each booking, and not the sum of them all.
  const Kinship kinship = kinship_of(behaviour.words, whole.words);
  const bool adds_up = kinship == Kinship::reversal || kinship == Kinship::payment;
  Grounds grounds;
  for (const auto& [guard, excess] : behaviour.excesses) {
    if (excess.over.empty() || !is_capped_by(excess, shape, whole, knowledge)) continue;
    const Access& access = *excess.under.front().reads(whole.key);
    if (access.receiver.empty() || reads_request(access)) continue;
    if (adds_up) {
      grounds.add(Support::stated, guard->statement->citation);
    } else if (excess.over.size() > 1 && behaviour.action->params.size() == 1) {
      grounds.add(Support::implied, guard->statement->citation);
    }
  }
  for (const Sentence& sentence : behaviour.sentences) {
    const auto limiting = read_limit(sentence);
    if (adds_up && limiting && shape.quantity_in(limiting->limit) == &whole) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  return grounds;
}

// The actions that may free what this one took.
std::vector<std::string> undoers_of(const Behaviour& taker, const Field& whole,
                                    const Knowledge& knowledge) {
  std::vector<std::string> undoers;
  for (const Behaviour& other : knowledge.behaviours) {
    if (&other == &taker || other.only_reads()) continue;
    const bool on_its_result = std::ranges::any_of(
        other.required(), [&](const Subject& subject) { return taker.creates(subject.shape); });
    if (on_its_result || other.words.has(vocabulary::undoings) || other.movement(&whole).falls) {
      undoers.push_back(other.name());
    }
  }
  return undoers;
}

void propose_for(const Behaviour& behaviour, const Subject& subject, const model::Param& amount,
                 const Knowledge& knowledge, Docket& docket) {
  const bool has_running_sum = std::ranges::any_of(behaviour.effects, [&](const Effect& effect) {
    return effect.subject.name == subject.name && effect.param == amount.name;
  });
  if (has_running_sum) return;
  for (const Field* whole : subject.shape->quantities()) {
    if (behaviour.changes(whole)) continue;
    const Grounds grounds = grounds_of(behaviour, *subject.shape, *whole, knowledge);
    if (!grounds) continue;
    docket.consider(
        {.id = fmt::format("{} within {} {}", behaviour.name(), subject.name, whole->name),
         .text = fmt::format("The {} of all accepted {} steps stays within the {}'s {}.",
                             spoken(amount.name), behaviour.name(), spoken(subject.name),
                             spoken(whole->name)),
         .scope = {behaviour.name()},
         .when = {"response.ok", subject.is_there(), whole->present_in(subject.name),
                  none_accepted(undoers_of(behaviour, *whole, knowledge))},
         .check = fmt::format(
             "sum({}.map(h, {})) <= {}",
             accepted_steps({behaviour.name()}, {step_names(subject.name, subject.name)}),
             model::member_expression("h.params", amount.name), whole->of(subject.name)),
         .grounds = grounds});
  }
}

}  // namespace

void propose_allowances(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const model::Param* amount = sole_amount(*behaviour.action);
    if (amount == nullptr || behaviour.only_reads()) continue;
    for (const Subject& subject : behaviour.required()) {
      propose_for(behaviour, subject, *amount, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
