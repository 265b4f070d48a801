#include "rook/engine/rule_set.h"

#include <algorithm>

namespace rook::engine {
namespace {

using Path = std::vector<std::string>;

// Whether the path reaches `name`, directly or through `before`, and if so its `field`.
bool reaches(const Path& path, std::string_view name, std::string_view field = {}) {
  const std::size_t start = path[0] == "before" ? 1 : 0;
  if (start == path.size()) return true;
  if (path[start] != name) return false;
  return field.empty() || start + 1 == path.size() || path[start + 1] == field;
}

bool is_same_in_any_order(const expr::Reference& reference) {
  const Path& path = reference.path;
  const std::string& root = path[0];
  if (root == "action" || root == "params" || root == "response") return true;
  if (root == "before" || root == "all" || root == "state" || root == "history") return false;
  return path.size() > 1 && (path[1] == "_name" || path[1] == "_owner" || path[1] == "_role");
}

}  // namespace

bool compares_with_past(const model::Rule& rule) {
  const auto is_before = [](const expr::Reference& reference) {
    return reference.path[0] == "before";
  };
  return (rule.builtin && rule.builtin != model::Builtin::no_server_error) ||
         std::ranges::any_of(rule.references(), is_before);
}

RuleSet::RuleSet(const model::Model& model, std::vector<const model::Rule*> rules)
    : rules_(std::move(rules)) {
  std::vector<Path> paths;
  for (const model::Rule* rule : rules_) {
    const auto references = rule->references();
    if (std::ranges::all_of(references, is_same_in_any_order)) fit_for_groups_.push_back(rule);
    looks_back_ = looks_back_ || compares_with_past(*rule);
    for (const auto& reference : references) {
      paths.push_back(reference.path);
    }
  }
  for (const Path& path : paths) {
    uses_all_ = uses_all_ || reaches(path, "all");
    uses_history_ = uses_history_ || path[0] == "history";
  }
  for (const auto& reader : model.readers) {
    const auto uses_reader = [&](const Path& path) { return reaches(path, "state", reader.name); };
    if (!reader.reads_entity && std::ranges::any_of(paths, uses_reader)) {
      state_readers_.push_back(&reader);
    }
  }
}

RuleSet RuleSet::comparing_only(const model::Model& model) {
  RuleSet rules(model, {});
  rules.looks_back_ = true;
  return rules;
}

RuleSet RuleSet::reading_everything(const model::Model& model) {
  RuleSet rules = comparing_only(model);
  for (const auto& reader : model.readers) {
    if (!reader.reads_entity) rules.state_readers_.push_back(&reader);
  }
  return rules;
}

bool RuleSet::has(model::Builtin builtin) const {
  return std::ranges::any_of(rules_,
                             [&](const model::Rule* rule) { return rule->builtin == builtin; });
}

std::chrono::milliseconds RuleSet::time_to_serialise() const {
  int longest = 0;
  for (const model::Rule* rule : rules_) {
    if (rule->builtin == model::Builtin::serializable) longest = std::max(longest, rule->settle_ms);
  }
  return std::chrono::milliseconds(longest);
}

bool RuleSet::fits_groups(const model::Rule& rule) const {
  return std::ranges::count(fit_for_groups_, &rule) > 0;
}

}  // namespace rook::engine
