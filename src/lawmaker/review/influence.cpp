#include "review/influence.h"

#include <algorithm>

namespace rook::lawmaker {
namespace {

bool reads(const model::Rule& rule, const std::string& field) {
  return std::ranges::any_of(rule.references(), [&](const expr::Reference& reference) {
    return std::ranges::count(reference.path, field) > 0;
  });
}

bool changes_what_is_read(const engine::Entity& before, const engine::Entity& after,
                          const model::Rule& rule) {
  if (!after.value.is_map()) return false;
  return std::ranges::any_of(after.value.as_map(), [&](const auto& field) {
    const Value* earlier = before.value.find(field.first);
    return earlier != nullptr && *earlier != field.second && reads(rule, field.first);
  });
}

}  // namespace

bool puts_at_stake(const search::Recording& recording, std::size_t step, const model::Rule& rule) {
  const search::RecordedStep& now = recording.steps[step];
  if (now.record.step.kind != model::Step::Kind::single) return false;
  const model::Call& call = now.record.step.calls.front();
  if (!call.ok) return false;
  if (rule.kind == model::RuleKind::step && !rule.covers_any_action()) {
    return rule.covers(call.action);
  }
  if (step == 0) return false;
  return std::ranges::any_of(recording.steps[step - 1].entities, [&](const engine::Entity& before) {
    const bool is_in_scope = rule.kind != model::RuleKind::state || rule.is_global() ||
                             rule.scope.front() == before.type;
    return is_in_scope && before.index < now.entities.size() &&
           changes_what_is_read(before, now.entities[before.index], rule);
  });
}

std::vector<const model::Rule*> written_rules(const model::Model& model) {
  std::vector<const model::Rule*> rules;
  for (const model::Rule& rule : model.rules) {
    if (rule.status == model::RuleStatus::approved && rule.check) rules.push_back(&rule);
  }
  return rules;
}

}  // namespace rook::lawmaker
