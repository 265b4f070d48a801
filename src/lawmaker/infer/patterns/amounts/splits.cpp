#include <fmt/ranges.h>

#include "infer/patterns/amounts/list_sum.h"
#include "infer/patterns/patterns.h"

// What an action divides is all there in the parts, to the last cent.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary divisions("split divide share distribute spread prorate allocate add_up");
constexpr std::size_t fewest_split_samples = 3;

// Whether the parts never miss the whole by more than rounding each of them would.
bool is_divided(const Field& whole, const ListSum& parts, const Behaviour& behaviour,
                const Subject& subject) {
  std::size_t samples = 0;
  for (const Attempt& attempt : behaviour.accepted) {
    const Value* entity = attempt.after(subject.name);
    const auto sum = parts.in(entity);
    const auto total = whole.number_in(entity);
    if (!sum || !total) continue;
    const auto count = std::ssize(parts.list->in(entity)->as_list());
    if ((*sum - *total).abs() > Number(count)) return false;
    if (count > 1) ++samples;
  }
  return samples >= fewest_split_samples;
}

Grounds grounds_of(const Behaviour& behaviour, const Field& whole, const Field& list) {
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    const bool of_these =
        sentence.words.mentions(whole.words) || sentence.words.mentions(list.words);
    if (!of_these || !sentence.words.has(divisions) || sentence.is_refusal()) continue;
    grounds.add(Support::stated, sentence.citation);
  }
  for (const Statement* statement : behaviour.handler.reach) {
    if (statement->names(whole.key) && has_any(statement->tokens, {"/", "divmod", "divide"})) {
      grounds.add(Support::stated, statement->citation);
    }
  }
  return grounds;
}

void propose_for(const Behaviour& behaviour, const Subject& subject, const ListSum& parts,
                 Docket& docket) {
  std::vector<const Field*> wholes = subject.shape->quantities();
  std::erase_if(wholes, [&](const Field* whole) {
    return !is_divided(*whole, parts, behaviour, subject) ||
           !grounds_of(behaviour, *whole, *parts.list);
  });
  if (wholes.empty()) return;
  // Where the traffic cannot tell `total` from `due`, either may be what is divided.
  std::vector<std::string> options;
  std::vector<std::string> when{"response.ok", parts.list->present_in(subject.name)};
  for (const Field* whole : wholes) {
    options.push_back(whole->of(subject.name));
    when.push_back(whole->present_in(subject.name));
  }
  when.push_back(fmt::format("size({}) > 0", parts.list->of(subject.name)));
  const std::string list = spoken(parts.list->name);
  docket.consider(
      {.id = fmt::format("{} {} add up", subject.shape->type, list),
       .text = fmt::format("After {}, the {}'s {} add up to its {}.", behaviour.name(),
                           spoken(subject.name), list, spoken(wholes.front()->name)),
       .scope = {behaviour.name()},
       .when = when,
       .check = options.size() == 1
                    ? fmt::format("{} == {}", parts.of(subject.name), options.front())
                    : fmt::format("{} in [{}]", parts.of(subject.name), fmt::join(options, ", ")),
       .grounds = grounds_of(behaviour, *wholes.front(), *parts.list),
       .may_always_break = true});
}

}  // namespace

void propose_splits(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Subject& subject : behaviour.subjects) {
      for (const ListSum& parts : sums_in(*subject.shape)) {
        if (!subject.is_new && !behaviour.changes(parts.list)) continue;
        propose_for(behaviour, subject, parts, docket);
      }
    }
  }
}

}  // namespace rook::lawmaker::infer
