#include "learning/knowledge.h"

#include <array>

#include "rook/expr/ast.h"
#include "rook/support/hash.h"

namespace rook::search {
namespace {

using NodeKind = expr::Node::Kind;

void collect_field_names(const expr::Node& node, std::set<Key>& names) {
  if (node.kind == NodeKind::field || node.kind == NodeKind::has) names.insert(hash_of(node.name));
  if (node.kind == NodeKind::index && node.children[1].value.is_text()) {
    names.insert(hash_of(node.children[1].value.as_text()));
  }
  for (const expr::Node& child : node.children) {
    collect_field_names(child, names);
  }
}

}  // namespace

Knowledge::Knowledge(const std::vector<const model::Rule*>& rules) {
  for (const model::Rule* rule : rules) {
    if (rule->when) collect_field_names(rule->when->root(), watched_fields_);
    if (rule->check) collect_field_names(rule->check->root(), watched_fields_);
    if (rule->kind == model::RuleKind::state) continue;
    for (const std::string& action : rule->scope) {
      watched_actions_.insert(hash_of(action));
    }
    const bool is_about_outcomes =
        rule->builtin != model::Builtin::serializable && rule->builtin != model::Builtin::durable;
    if (rule->covers_any_action() && is_about_outcomes) watches_refusals_ = true;
  }
}

Knowledge::Odds Knowledge::odds(Key key) const {
  const Outcomes& seen = outcomes_[key % outcomes_.size()];
  return {.tries = seen.tries,
          .successes = seen.successes,
          .acceptance = (0.5 + seen.successes) / (0.5 + seen.tries),
          .worth = (0.5 + seen.worth / 4.0) / (0.5 + seen.successes),
          .harm = seen.harmful / (0.05 + seen.tries)};
}

void Knowledge::add_outcome(Key key, Effect effect) {
  constexpr std::array<std::uint8_t, 6> quarters{0, 0, 1, 1, 2, 4};
  constexpr int most_tries = UINT8_MAX / 4;
  Outcomes& seen = outcomes_[key % outcomes_.size()];
  if (seen.tries == most_tries) {
    // Rounded up, so that what has happened is never taken for impossible.
    for (std::uint8_t* count : {&seen.tries, &seen.successes, &seen.worth}) {
      *count = static_cast<std::uint8_t>((*count + 1) / 2);
    }
    seen.harmful /= 2;
  }
  ++seen.tries;
  if (effect > Effect::refused) ++seen.successes;
  if (effect == Effect::harmful) ++seen.harmful;
  seen.worth += quarters[static_cast<std::size_t>(effect)];
}

void Knowledge::add_visit(Key key) {
  std::uint16_t& count = visits_[key % visits_.size()];
  if (count < UINT16_MAX) ++count;
}

Knowledge::Trust Knowledge::trust(Key field) const {
  const auto found = trust_.find(field);
  return found == trust_.end() ? Trust::unknown : found->second;
}

}  // namespace rook::search
