#include "infer/patterns/states/life_cycle.h"

// Reads from sentences in which states an action is refused.
namespace rook::lawmaker::infer {
namespace {

using States = std::set<const State*>;

const Vocabulary copulas("is are already been or a an status");
const Vocabulary denials("not no_longer not_a not_an not_yet not_in not_been");
const Vocabulary pronouns("it status state");
const Vocabulary sequels("can may or ones to first");
const Vocabulary conditions("and unless if except without but more_than");
const Vocabulary demands("only must_be must_still_be has_to_be");
const Vocabulary deadlines(
    "unless_it_is unless_it_has_been unless_already until_it_is before_it_is");
const Vocabulary inabilities("can_not may_not never no_longer must_not");
const Vocabulary counterparts("other target destination recipient receiving");
// "An open invoice" and "an active plan" take these in too, as people speak.
const Vocabulary variants("partial partially partly trial overdue past_due late renewed extended");

// One sentence, read for what it says of one action and one field.
class SentenceReader {
 public:
  SentenceReader(const Sentence& sentence, const Behaviour& behaviour, const LifeCycle& cycle,
                 Prohibitions& prohibitions)
      : sentence_(sentence), behaviour_(behaviour), cycle_(cycle), prohibitions_(prohibitions) {}

  // "The order is already shipped", "The loan is not active".
  void read_refusal() {
    const Phrase& words = sentence_.words;
    if (words.has(conditions)) return;
    for (const State* state : states_in(words)) {
      const auto span = *words.find_exact(state->words);
      const Phrase lead = words.before(span.begin);
      const bool describes_it = words.from(span.end, 1).mentions(cycle_.shape.words);
      if (!describes_it && !is_its_topic(lead)) continue;
      if (lead.ends_with(denials)) return allow_only(states_in(words.from(span.begin, 4)));
      const bool denied = lead.before(lead.size(), 4).has(vocabulary::negations);
      if ((lead.ends_with(copulas) || describes_it) && !denied) forbid(*state, Support::stated);
    }
  }

  // "Only a draft can be edited", "Pay an open invoice", "Cancel an order unless it is shipped".
  void read_promise() {
    const Phrase& words = sentence_.words;
    const bool negated = words.has(vocabulary::negations);
    if (const auto deadline = words.find(deadlines); deadline && !negated) {
      for (const State* state : states_in(words.from(deadline->end, 3))) {
        forbid(*state, Support::stated);
      }
    }
    if (negated || !sentence_.is_unconditional()) return;
    States named = states_in(words);
    std::erase_if(named, [&](const State* one) { return cycle_.is_target_of(behaviour_, *one); });
    if (const auto demand = words.find(demands)) {
      if (demands_a_state(*demand)) allow_only(named);
      return;
    }
    // A summary names the usual state, and not always every one.
    const bool qualifies = std::ranges::any_of(named, [&](const State* state) {
      const auto span = *words.find_exact(state->words);
      return span.begin <= 4 && words.starts_with(Vocabulary(behaviour_.words.words().front())) &&
             words.from(span.end, 1).mentions(cycle_.shape.words);
    });
    for (const State& state : cycle_.states) {
      if (qualifies && state.is_dead() && !named.contains(&state)) forbid(state, Support::stated);
    }
  }

  // "A shipped order cannot be cancelled".
  void read_prohibition() {
    const Phrase& words = sentence_.words;
    const auto inability = words.find(inabilities);
    if (!inability || !sentence_.is_unconditional() || words.has(conditions)) return;
    const Phrase topic = words.before(inability->begin);
    if (!words.from(inability->end, 3).mentions(behaviour_.words.from(0, 1))) return;
    if (!topic.mentions(cycle_.shape.words) || topic.has(vocabulary::negations)) return;
    for (const State* state : states_in(topic)) {
      forbid(*state, Support::stated);
    }
  }

 private:
  // "The payment is declined" says nothing of a declined order.
  bool is_its_topic(const Phrase& lead) const {
    const bool has_no_subject =
        lead.size() == 0 || lead.starts_with(copulas) || lead.starts_with(denials);
    return has_no_subject || lead.mentions(cycle_.shape.words) || lead.has(pronouns);
  }

  // "Only paid orders" and "it must be paid" do, and "only the paid amount" does not.
  bool demands_a_state(Phrase::Span demand) const {
    const Phrase rest = sentence_.words.from(demand.end);
    if (demand.end - demand.begin > 1 && !is_its_topic(sentence_.words.before(demand.begin)))
      return false;
    return std::ranges::any_of(states_in(rest.from(0, 3)), [&](const State* state) {
      const Phrase next = rest.from(rest.find_exact(state->words)->end, cycle_.shape.words.size());
      return next.size() == 0 || next.starts_with(sequels) || next.mentions(cycle_.shape.words);
    });
  }

  States states_in(const Phrase& words) const {
    States found;
    for (const State& state : cycle_.states) {
      if (words.find_exact(state.words)) found.insert(&state);
    }
    // "Partially paid" does not name `paid`.
    const States all = found;
    std::erase_if(found, [&](const State* state) {
      return std::ranges::any_of(all, [&](const State* longer) {
        return longer != state && longer->words.find_exact(state->words) &&
               words.find_exact(longer->words)->end == words.find_exact(state->words)->end;
      });
    });
    return found;
  }

  void forbid(const State& state, Support support) {
    prohibitions_[&state].add(support, sentence_.citation);
  }

  void allow_only(const States& allowed) {
    if (allowed.empty()) return;
    for (const State& state : cycle_.states) {
      if (allowed.contains(&state)) continue;
      // An order that is shipped is still "paid", as people speak.
      const bool comes_after = std::ranges::any_of(allowed, [&](const State* earlier) {
        const bool is_event = earlier->name.ends_with("ed") || earlier->name.ends_with("paid");
        return is_event && (cycle_.leads_to(*earlier, state) || state.is_done());
      });
      const bool is_sure = state.is_dead() || cycle_.is_target_of(behaviour_, state) ||
                           (!comes_after && !state.words.has(variants));
      forbid(state, is_sure ? Support::stated : Support::implied);
    }
  }

  const Sentence& sentence_;
  const Behaviour& behaviour_;
  const LifeCycle& cycle_;
  Prohibitions& prohibitions_;
};

// Whether a sentence of the action's is about this subject, and not about another entity.
bool is_about(const Sentence& sentence, const Behaviour& behaviour, const Subject& subject,
              const Knowledge& knowledge) {
  const Phrase& words = sentence.words;
  if (behaviour.required(subject.shape).size() > 1) {
    return behaviour.addresses(subject) && !words.has(counterparts);
  }
  const bool names_another = std::ranges::any_of(knowledge.shapes, [&](const Shape& other) {
    return &other != subject.shape && other.status() != nullptr && words.mentions(other.words);
  });
  return !names_another &&
         (words.mentions(subject.shape->words) || behaviour.required().size() == 1);
}

}  // namespace

void add_worded(Prohibitions& prohibitions, const Behaviour& behaviour, const Subject& subject,
                const LifeCycle& cycle, const Knowledge& knowledge) {
  for (const Sentence& sentence : behaviour.sentences) {
    if (!is_about(sentence, behaviour, subject, knowledge)) continue;
    SentenceReader reader(sentence, behaviour, cycle, prohibitions);
    if (sentence.is_refusal()) {
      reader.read_refusal();
    } else {
      reader.read_promise();
    }
  }
  if (!behaviour.addresses(subject) || behaviour.words.starts_with(Vocabulary("create add set")))
    return;
  for (const Sentence& sentence : knowledge.sentences) {
    SentenceReader(sentence, behaviour, cycle, prohibitions).read_prohibition();
  }
}

}  // namespace rook::lawmaker::infer
