#include "infer/patterns/amounts/bound.h"

namespace rook::lawmaker::infer {
namespace {

std::string holds(const Bound& bound, const std::string& entity) {
  if (bound.part == nullptr) return bound.whole->of(entity) + " >= 0";
  return fmt::format("{} <= {}", bound.part->of(entity), bound.whole->of(entity));
}

std::string applies(const Bound& bound, const std::string& entity) {
  return conjunction({bound.part != nullptr ? bound.part->present_in(entity) : "",
                      bound.whole->present_in(entity)});
}

std::optional<Number> slack(const Bound& bound, const Value* entity) {
  const auto whole = bound.whole->number_in(entity);
  const auto part = bound.part != nullptr ? bound.part->number_in(entity) : Number(0);
  return whole && part ? std::optional(*whole - *part) : std::nullopt;
}

// Whether the action brings an entity nearer to the bound, or may do so unseen.
bool pushes(const Behaviour& behaviour, const Bound& bound) {
  if (behaviour.is_unexplored() && !behaviour.handler.writers_of(bound.whole->key).empty()) {
    return true;
  }
  if (!behaviour.changes(bound.part) && !behaviour.changes(bound.whole)) return false;
  for (const Attempt& attempt : behaviour.accepted) {
    for (const engine::Entity& entity : attempt.moment->step().entities) {
      if (entity.type != bound.shape->type) continue;
      const auto then = slack(bound, attempt.moment->before(entity.name));
      const auto now = slack(bound, &entity.value);
      if (then && now && *now < *then) return true;
    }
  }
  return false;
}

// No action of any app has a right to pass such a bound.
bool is_absolute(const Bound& bound) {
  if (bound.part != nullptr) {
    return kinship_of(bound.part->words, bound.whole->words) == Kinship::reversal;
  }
  return bound.whole->words.has(Vocabulary("stock inventory on_hand on_shelf copies"));
}

Candidate at_all_times(const Bound& bound) {
  const std::string& type = bound.shape->type;
  const std::string whole = spoken(bound.whole->name);
  Candidate candidate{.kind = model::RuleKind::state,
                      .scope = {type},
                      .when = {applies(bound, type)},
                      .check = holds(bound, type)};
  if (bound.part == nullptr) {
    candidate.id = fmt::format("{} {} never negative", type, whole);
    candidate.text = fmt::format("{}'s {} is never negative.", with_article(type), whole);
  } else {
    const std::string part = spoken(bound.part->name);
    candidate.id = fmt::format("{} {} within {}", type, part, whole);
    candidate.text =
        fmt::format("{}'s {} is never more than its {}.", with_article(type), part, whole);
  }
  return candidate;
}

// The same rule, held against only the actions that promise to keep it.
Candidate after_steps_of(const std::vector<std::string>& actions, const Bound& bound) {
  const std::string each = bound.shape->variable();
  const std::string condition = applies(bound, each);
  const std::string all_hold =
      fmt::format("all.{}.all({}, {}{})", bound.shape->type, each,
                  condition.empty() ? "" : fmt::format("!({}) || ", condition), holds(bound, each));
  const std::string field = spoken((bound.part != nullptr ? bound.part : bound.whole)->name);
  const std::string limit =
      bound.part != nullptr ? "above its " + spoken(bound.whole->name) : "below zero";
  return {.id = at_all_times(bound).id + " by " + actions.front(),
          .text = fmt::format("No {} takes {}'s {} {}.", listed(actions, "or"),
                              with_article(bound.shape->type), field, limit),
          .scope = actions,
          .when = {"response.ok", "before." + all_hold},
          .check = all_hold};
}

// What keeps the same users from taking too much in one way should keep them in the other.
Grounds grounds_of_twin(const Behaviour& behaviour, const Bound& bound,
                        const Knowledge& knowledge) {
  const auto takes = [&](const Behaviour& one) {
    return bound.part != nullptr ? one.moves_by_amount(bound.part, 1)
                                 : one.moves_by_amount(bound.whole, -1);
  };
  const auto weighs_it = [&](const Guard& guard) {
    return guard.statement->names(bound.whole->key);
  };
  if (!takes(behaviour) || behaviour.handler.own.empty() ||
      behaviour.words.has(vocabulary::corrections) || behaviour.words.has(vocabulary::levies) ||
      behaviour.words.has(vocabulary::undoings) ||
      std::ranges::any_of(behaviour.handler.guards, weighs_it)) {
    return {};
  }
  Grounds grounds;
  for (const Behaviour& twin : knowledge.behaviours) {
    if (takes(twin) && twin.action->roles == behaviour.action->roles)
      grounds.add(grounds_in(twin, bound, knowledge));
  }
  return grounds;
}

// Whether the code or the description gave a rule.
bool propose_cited(const Bound& bound, const Knowledge& knowledge, Docket& docket) {
  Candidate always = at_all_times(bound);
  always.grounds = general_grounds(bound, knowledge);
  Grounds promises;
  std::vector<std::string> promising;
  std::vector<const Behaviour*> silent;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    Grounds grounds = grounds_in(behaviour, bound, knowledge);
    if (!grounds) grounds = unguarded_grounds(behaviour, bound, knowledge);
    if (!grounds) grounds = grounds_of_twin(behaviour, bound, knowledge);
    promises.add(grounds);
    if (grounds) {
      promising.push_back(behaviour.name());
    } else {
      silent.push_back(&behaviour);
    }
  }
  if (!promises && !always.grounds) return false;
  if (always.grounds.support != Support::stated && is_waived(bound, knowledge)) return true;
  const bool all_promise = std::ranges::none_of(
      silent, [&](const Behaviour* behaviour) { return pushes(*behaviour, bound); });
  if (always.grounds.support == Support::stated || !promises || all_promise || is_absolute(bound)) {
    always.grounds.add(promises);
    return docket.consider(always);
  }
  Candidate narrow = after_steps_of(promising, bound);
  narrow.grounds = promises;
  always.only_as_lead = true;
  docket.consider(always);
  return docket.consider(narrow);
}

bool ever_falls(const Field* field, const Knowledge& knowledge) {
  return std::ranges::any_of(knowledge.behaviours, [&](const Behaviour& behaviour) {
    return behaviour.movement(field).falls;
  });
}

void propose_floor(const Bound& bound, const Knowledge& knowledge, Docket& docket) {
  if (propose_cited(bound, knowledge, docket) || is_waived(bound, knowledge)) return;
  const Phrase& words = bound.whole->words;
  if (!words.has(vocabulary::money) && !words.has(vocabulary::goods)) return;
  Candidate candidate = at_all_times(bound);
  candidate.only_as_lead = !ever_falls(bound.whole, knowledge);
  docket.consider(candidate);
}

void propose_ceilings(const Shape& shape, const Field* part, const Knowledge& knowledge,
                      Docket& docket) {
  std::vector<Bound> by_name;
  bool cited = false;
  for (const Field* whole : shape.quantities()) {
    if (whole == part) continue;
    const Bound bound{&shape, part, whole};
    cited = propose_cited(bound, knowledge, docket) || cited;
    if (kinship_of(part->words, whole->words) != Kinship::none) by_name.push_back(bound);
  }
  if (cited) return;
  for (const Bound& bound : by_name) {
    if (!is_waived(bound, knowledge) && docket.consider(at_all_times(bound))) return;
  }
}

}  // namespace

void propose_bounds(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Field* field : shape.quantities()) {
      propose_ceilings(shape, field, knowledge, docket);
      propose_floor({&shape, nullptr, field}, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
