#include "rook/model/rule.h"

#include <algorithm>

#include "words.h"

namespace rook::model {

std::string_view to_string(RuleKind kind) {
  return rule_kind_words.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(RuleStatus status) {
  return rule_status_words.at(static_cast<std::size_t>(status));
}

std::string_view to_string(Builtin builtin) {
  return builtin_words.at(static_cast<std::size_t>(builtin));
}

std::optional<RuleKind> parse_rule_kind(std::string_view name) {
  return parse_word<RuleKind>(rule_kind_words, name);
}

std::optional<Builtin> parse_builtin(std::string_view name) {
  return parse_word<Builtin>(builtin_words, name);
}

bool Rule::is_global() const {
  return kind == RuleKind::state && scope.size() == 1 && scope.front() == "global";
}

bool Rule::covers_any_action() const {
  return kind != RuleKind::state && std::ranges::find(scope, "any") != scope.end();
}

bool Rule::covers(std::string_view action) const {
  if (kind == RuleKind::state) return false;
  return covers_any_action() || std::ranges::find(scope, action) != scope.end();
}

std::string Rule::check_source() const {
  return builtin ? std::string(to_string(*builtin)) : check->source();
}

std::vector<expr::Reference> Rule::references() const {
  std::vector<expr::Reference> found;
  if (when) found = when->references();
  if (check) found.insert(found.end(), check->references().begin(), check->references().end());
  return found;
}

}  // namespace rook::model
