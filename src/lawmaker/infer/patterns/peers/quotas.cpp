#include "infer/patterns/patterns.h"

#include "infer/patterns/amounts/bound.h"
#include "infer/patterns/peers/peers.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary aggregates("sum len length size count reduce");
const Vocabulary capacities("capacity seats spots places slots copies");
const Vocabulary fullness("is_full fully_booked sold_out at_capacity");
const Vocabulary shares("per each");
const Vocabulary quota_holders("user customer member person caller you");
const Vocabulary request_quota_words("in_one at_once request page batch");

bool counts_something(const Excess& excess) {
  return std::ranges::any_of(excess.over, [](const Term& term) {
    return std::ranges::any_of(
        term.accesses, [](const Access& access) { return Phrase(access.key).has(aggregates); });
  });
}

Grounds capacity_grounds(const Behaviour& maker, const Shape& parent, const Field& whole,
                         const Knowledge& knowledge) {
  Grounds grounds;
  for (const auto& [guard, excess] : maker.excesses) {
    if (!is_capped_by(excess, parent, whole, knowledge) || !counts_something(excess)) continue;
    grounds.add(Support::stated, guard->statement->citation);
  }
  for (const Sentence& sentence : maker.sentences) {
    const bool says_full = sentence.is_refusal() && sentence.words.has(fullness);
    if (says_full && whole.words.size() == 1) grounds.add(Support::stated, sentence.citation);
  }
  return grounds;
}

// The field that says how many places each entity takes, if it may be more than one.
const Field* size_of(const Behaviour& maker, const Shape& child) {
  for (const model::Param& param : maker.action->params) {
    const Field* field = child.find(key_of(param.name));
    if (field == nullptr || !field->is_quantity() || field->optional) continue;
    if (field->words.has(Vocabulary("seats quantity guests people tickets spots places")))
      return field;
  }
  return nullptr;
}

void propose_capacity(const Behaviour& maker, const Subject& child, const Subject& parent,
                      const Knowledge& knowledge, Docket& docket) {
  // A parent that keeps count has a bound of its own; and periods take turns with the same places.
  const auto keeps_count = [&](const Effect& effect) { return effect.subject.name == parent.name; };
  if (std::ranges::any_of(maker.effects, keeps_count) || period_of(*child.shape).start != nullptr)
    return;
  for (const Field* whole : parent.shape->quantities()) {
    if (!whole->words.has(capacities) || maker.changes(whole)) continue;
    const Grounds grounds = capacity_grounds(maker, *parent.shape, *whole, knowledge);
    const std::string peers =
        peers_of(child, maker, {.owner = whole->words.has(shares), .parents = true}, knowledge);
    if (!grounds || peers.empty()) continue;
    const Field* size = size_of(maker, *child.shape);
    const std::string taken = size == nullptr
                                  ? fmt::format("size({}) + 1", peers)
                                  : fmt::format("sum({}.map(other, {})) + {}", peers,
                                                size->of("other"), size->of(child.name));
    docket.consider(
        {.id = fmt::format("{}s within {}", child.name, whole->name),
         .text = fmt::format("After {}, the {}'s {}s stay within its {}.", maker.name(),
                             spoken(parent.name), spoken(child.name), spoken(whole->name)),
         .scope = {maker.name()},
         .when = {"response.ok", is_in_force(child), whole->present_in(parent.name)},
         .check = fmt::format("{} <= {}", taken, whole->of(parent.name)),
         .grounds = grounds});
  }
}

// "A member has at most three active loans."
bool propose_stated(const Behaviour& maker, const Subject& child, const Sentence& sentence,
                    const Knowledge& knowledge, Docket& docket) {
  const auto limiting = read_limit(sentence);
  if (!limiting || sentence.words.has(request_quota_words)) return false;
  const auto most = limiting->limit.leading_number();
  const Phrase counted = limiting->limit.from(1, 2);
  if (!most || !counted.mentions(child.shape->words) || size_of(maker, *child.shape) != nullptr)
    return false;
  Likeness likeness{.owner = true};
  const auto names_it = [&](const Subject& parent) {
    return sentence.words.mentions(parent.shape->words);
  };
  const auto names_role = [&](const std::string& role) {
    return sentence.words.mentions(Phrase(role));
  };
  const bool of_people =
      sentence.words.has(quota_holders) || std::ranges::any_of(maker.action->roles, names_role);
  likeness.parents = !of_people || std::ranges::any_of(maker.required(), names_it);
  const std::string peers = peers_of(child, maker, likeness, knowledge);
  if (peers.empty() || child.shape->fields.empty()) return false;
  Candidate candidate{.id = fmt::format("at most {} {}s", most->to_string(), child.name),
                      .text = fmt::format("After {}, the caller has at most {} such {}s.",
                                          maker.name(), most->to_string(), spoken(child.name)),
                      .scope = {maker.name()},
                      .when = {"response.ok", is_in_force(child)},
                      .check = fmt::format("size({}) + 1 <= {}", peers, most->to_string())};
  candidate.grounds.add(Support::stated, sentence.citation);
  return docket.consider(candidate);
}

}  // namespace

void propose_quotas(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& maker : knowledge.behaviours) {
    for (const Subject& child : maker.subjects) {
      if (!child.is_new) continue;
      for (const Subject& parent : maker.required()) {
        propose_capacity(maker, child, parent, knowledge, docket);
      }
      for (const Sentence& sentence : maker.sentences) {
        if (propose_stated(maker, child, sentence, knowledge, docket)) break;
      }
    }
  }
}

}  // namespace rook::lawmaker::infer
