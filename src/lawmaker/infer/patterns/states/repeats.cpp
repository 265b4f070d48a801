#include <set>

#include "infer/patterns/amounts/bound.h"

// An action is accepted only so many times for one entity.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary only_once("only_once at_most_once exactly_once once_only single_use once_per");
const Vocabulary closing_counts("once twice");
const Vocabulary permissions("can may only");
const Vocabulary occasions(
    "at_once all_at_once day week month year hour minute period cycle key shown idempotency retry "
    "round session");
const Vocabulary times("times");
const Vocabulary people("user customer member person caller you");

// "A loan can be renewed three times", whatever further limits follow.
std::optional<Number> times_permitted(const Phrase& words) {
  const auto unit = words.find(times);
  if (!unit || unit->begin == 0 || words.has(Vocabulary("unless except"))) return std::nullopt;
  const Phrase lead = words.before(unit->begin);
  if (!lead.has(permissions) || lead.has(vocabulary::negations) || lead.has(vocabulary::exceptions))
    return std::nullopt;
  const Phrase count = lead.from(lead.size() - 1);
  const bool is_floor = lead.has(Vocabulary("at_least more_than"));
  return is_floor || words.from(unit->end).starts_with(Vocabulary("the its or_more"))
             ? std::nullopt
             : count.leading_number();
}

std::optional<Number> times_in(const Sentence& sentence, const Behaviour& behaviour) {
  const Phrase& words = sentence.words;
  if (words.has(occasions)) return std::nullopt;
  if (auto permitted = times_permitted(words)) return permitted;
  if (!sentence.is_unconditional()) return std::nullopt;
  if (const auto limiting = read_limit(sentence)) {
    const Phrase unit = limiting->limit.from(1, 1);
    const bool counts_steps =
        unit.has(times) || limiting->limit.starts_with(closing_counts) ||
        (behaviour.action->params.empty() && behaviour.action->captures.empty() &&
         unit.mentions(behaviour.words.from(0, 1)));
    return counts_steps ? limiting->limit.leading_number() : std::nullopt;
  }
  if (sentence.is_refusal() || words.has(vocabulary::negations)) return std::nullopt;
  if (words.has(only_once)) {
    // In "only once it is paid", the word tells when, and not how often.
    const Phrase next = words.from(words.find(only_once)->end, 1);
    const bool tells_when =
        next.has(Vocabulary("it the a an they all its")) && !words.has(Vocabulary("once_per"));
    return tells_when ? std::nullopt : std::optional(Number(1));
  }
  const bool closes = words.ends_with(closing_counts) && words.has(permissions);
  return closes ? words.from(words.size() - 1).leading_number() : std::nullopt;
}

// What the handler looks at to refuse a repeat, and sets for the next time.
std::set<std::string> marks_of(const Behaviour& behaviour) {
  const Handler& handler = behaviour.handler;

  std::set<std::string> marks;
  for (const Guard& guard : handler.guards) {
    if (guard.is_ordering() && behaviour.takes_amount()) continue;
    for (const Tokens side : {guard.left, guard.right}) {
      for (const Access& access : accesses_in(side)) {
        if (Phrase(access.key).has(vocabulary::status)) continue;
        if (!handler.writers_of(access.key).empty()) marks.insert(access.key);
      }
    }
  }
  return marks;
}

// The actions after which the count may rightly start again.
std::vector<std::string> resetters_of(const Behaviour& limited, const Subject& subject,
                                      const Knowledge& knowledge) {
  const auto marks = marks_of(limited);
  std::vector<std::string> resetters;
  for (const Behaviour& other : knowledge.behaviours) {
    if (&other == &limited || other.only_reads() || other.creates(subject.shape)) continue;
    const bool clears_a_mark = std::ranges::any_of(marks, [&](const std::string& mark) {
      const auto writers = other.handler.writers_of(mark);
      return !std::ranges::all_of(writers,
                                  [](const Statement* one) { return is_switchable(*one); });
    });
    const bool sounds_so = other.words.has(vocabulary::undoings) ||
                           other.words.has(vocabulary::revivals) || other.name().starts_with("un");
    const bool unknown = marks.empty() || other.handler.own.empty();
    const bool is_its_opposite =
        sounds_so && std::ranges::any_of(other.required(), [&](const Subject& one) {
          return limited.creates(one.shape);
        });
    const Field* status = subject.shape->status();
    const bool leads_back = limited.changes(status) && other.changes(status);
    if (is_its_opposite || leads_back || (unknown ? sounds_so : clears_a_mark)) {
      resetters.push_back(other.name());
    }
  }
  return resetters;
}

// Counting for each caller is the weaker rule, so any hint of it decides.
bool is_per_actor(const Sentence& limit, const Behaviour& behaviour, const Subject& subject) {
  const auto names_people = [&](const Sentence& sentence) {
    const auto names_role = [&](const std::string& role) {
      return sentence.words.mentions(Phrase(role));
    };
    return sentence.words.has(people) || std::ranges::any_of(behaviour.action->roles, names_role);
  };
  const auto refuses_a_person = [&](const Sentence& sentence) {
    return sentence.is_refusal() && sentence.status != "403" && names_people(sentence);
  };
  return names_people(limit) || !limit.words.mentions(subject.shape->words) ||
         std::ranges::any_of(behaviour.sentences, refuses_a_person) ||
         std::ranges::count(behaviour.handler.guards, Guard::Test::among, &Guard::test) > 0;
}

void propose_for(const Behaviour& behaviour, const Sentence& sentence, const Number& most,
                 const Knowledge& knowledge, Docket& docket) {
  auto subjects = behaviour.required();
  const auto unnamed = [&](const Subject& one) {
    return !sentence.words.mentions(one.shape->words);
  };
  if (!std::ranges::all_of(subjects, unnamed)) std::erase_if(subjects, unnamed);
  if (subjects.empty()) return;
  std::vector<std::string> same;
  std::vector<std::string> names;
  for (const Subject& subject : subjects) {
    same.push_back(step_names(subject.name, subject.name));
    names.push_back(spoken(subject.name));
  }
  // "Each seat can be booked once" counts for each value that is sent.
  for (const model::Param& param : behaviour.action->params) {
    if (param.is_numeric() && !sentence.words.mentions(Phrase(param.name))) continue;
    same.push_back(fmt::format("{} == {}", model::member_expression("h.params", param.name),
                               model::member_expression("params", param.name)));
  }
  if (is_per_actor(sentence, behaviour, subjects.front()) && !behaviour.action->roles.empty()) {
    same.emplace_back("h.actor == actor._name");
    names.emplace_back("caller");
  }
  const std::string often = most == Number(1) ? "once" : most.to_string() + " times";
  Candidate candidate{
      .id = fmt::format("{} at most {}", behaviour.name(), often),
      .text = fmt::format("The app accepts {} at most {} for the same {}.", behaviour.name(), often,
                          listed(names, "and")),
      .scope = {behaviour.name()},
      .when = {"response.ok", none_accepted(resetters_of(behaviour, subjects.front(), knowledge))},
      .check = fmt::format("size({}) <= {}", accepted_steps({behaviour.name()}, same),
                           most.to_string())};
  // An app may well accept a repeat that does nothing.
  const bool may_ignore = behaviour.operation != nullptr && !behaviour.documents("409") &&
                          !behaviour.documents("400") && !behaviour.documents("422");
  candidate.grounds.add(may_ignore ? Support::implied : Support::stated, sentence.citation);
  docket.consider(candidate);
}

}  // namespace

void propose_repeat_limits(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Sentence& sentence : behaviour.sentences) {
      const auto most = times_in(sentence, behaviour);
      if (!most || behaviour.only_reads()) continue;
      propose_for(behaviour, sentence, *most, knowledge, docket);
      break;
    }
  }
}

}  // namespace rook::lawmaker::infer
