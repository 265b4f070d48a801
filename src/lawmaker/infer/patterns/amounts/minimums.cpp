#include "infer/patterns/patterns.h"

// "A bid must beat the highest bid": an amount below one of the entity's fields is refused.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary floors(
    "must_beat must_exceed must_be_above must_be_higher_than must_be_greater_than "
    "must_be_more_than must_be_at_least");
const Vocabulary fractions("percent half third quarter minus less of or");

// The field that the sentence sets as the least for this amount.
const Field* floor_in(const Sentence& sentence, const Behaviour& behaviour,
                      const model::Param& amount, const Shape& shape) {
  constexpr std::size_t longest_name = 5;
  const auto mark = sentence.words.find(floors);
  if (!mark || !sentence.is_unconditional()) return nullptr;
  const Phrase topic = sentence.words.before(mark->begin);
  const Phrase rest = sentence.words.from(mark->end);
  const bool is_about_it = topic.mentions(Phrase(amount.name)) ||
                           topic.mentions(behaviour.words.from(behaviour.words.size() - 1));
  if (!is_about_it || rest.leading_number() || rest.has(fractions)) return nullptr;
  return shape.quantity_in(rest.from(0, longest_name));
}

void propose_for(const Behaviour& behaviour, const model::Param& amount, const Subject& subject,
                 Docket& docket) {
  for (const Sentence& sentence : behaviour.sentences) {
    const Field* least = floor_in(sentence, behaviour, amount, *subject.shape);
    if (least == nullptr) continue;
    Candidate candidate{
        .id = fmt::format("{} at least {}", behaviour.name(), least->name),
        .text = fmt::format("No {} is accepted with less than the {}'s {}.", behaviour.name(),
                            spoken(subject.name), spoken(least->name)),
        .scope = {behaviour.name()},
        .when = {"response.ok", least->present_in(subject.before())},
        .check = fmt::format("{} >= {}", model::member_expression("params", amount.name),
                             least->of(subject.before()))};
    candidate.grounds.add(Support::stated, sentence.citation);
    if (docket.consider(candidate)) return;
  }
}

}  // namespace

void propose_minimums(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto& params = behaviour.action->params;
    if (std::ranges::count_if(params, &model::Param::is_numeric) != 1) continue;
    for (const Subject& subject : behaviour.required()) {
      propose_for(behaviour, *std::ranges::find_if(params, &model::Param::is_numeric), subject,
                  docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
