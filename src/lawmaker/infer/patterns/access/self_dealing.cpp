#include "infer/patterns/patterns.h"

// "Nobody may approve their own expense."
namespace rook::lawmaker::infer {
namespace {

const Vocabulary self_inabilities("can_not may_not must_not not_allowed never nobody no_one");
const Vocabulary own("own");
// "You cannot edit any but your own" says the opposite.
const Vocabulary reversals("only than other another besides beyond outside");
const Vocabulary plain_verbs("create add get set update post");

bool forbids(const Sentence& sentence, const Behaviour& behaviour, const Shape& shape) {
  const Phrase& words = sentence.words;
  const auto inability = words.find(self_inabilities);
  if (!inability || !sentence.is_unconditional() || words.has(reversals)) return false;
  const Phrase rest = words.from(inability->end);
  const auto mark = rest.find(own);
  if (!mark || !rest.from(mark->end, shape.words.size()).mentions(shape.words)) return false;
  const Phrase deed = rest.before(mark->begin);
  const std::size_t verb = behaviour.words.starts_with(plain_verbs) ? 1 : 0;
  return deed.mentions(behaviour.words.from(verb, 1));
}

}  // namespace

void propose_self_dealing(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.action->roles.empty()) continue;
    for (const Subject& subject : behaviour.required()) {
      const auto is_on_own = [&](const Attempt& attempt) {
        return !attempt.is_foreign(subject.name);
      };
      if (std::ranges::none_of(behaviour.attempts, is_on_own)) continue;
      Grounds grounds;
      for (const Sentences* sentences : {&behaviour.sentences, &knowledge.sentences}) {
        for (const Sentence& sentence : *sentences) {
          if (!forbids(sentence, behaviour, *subject.shape)) continue;
          grounds.add(Support::stated, sentence.citation);
        }
      }
      if (!grounds) continue;
      docket.consider({.id = fmt::format("no {} on own {}", behaviour.name(), subject.name),
                       .text = fmt::format("The app refuses {} to the {}'s owner.",
                                           behaviour.name(), spoken(subject.name)),
                       .scope = {behaviour.name()},
                       .when = {subject.name + "._owner == actor._name"},
                       .check = "!response.ok",
                       .grounds = grounds,
                       .may_always_break = true});
    }
  }
}

}  // namespace rook::lawmaker::infer
