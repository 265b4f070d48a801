#include "rook/model/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "misfits.h"
#include "mistakes.h"
#include "names/declared.h"
#include "names/visible.h"
#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook::model {
namespace {

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool has_role(const Model& model, std::string_view actor, const std::vector<std::string>& roles) {
  const auto found = model.find_actor(actor);
  return found && contains(roles, found->role->name);
}

std::string actor_hint(const Model& model, std::string_view actor,
                       const std::vector<std::string>& roles) {
  if (roles.empty()) return "the action is anonymous; leave the actor out";
  std::vector<std::string> actors;
  for (const auto& role : model.roles) {
    if (!contains(roles, role.name)) continue;
    for (int index = 0; index < role.count; ++index)
      actors.push_back(role.actor_name(index));
  }
  return suggest(actor, actors);
}

template <typename T>
void check_keys(std::vector<Misfit>& misfits, const Named<T>& given,
                const std::vector<std::string>& known, std::string_view key,
                std::string_view lacks) {
  if (given.empty()) return;
  const std::set<std::string_view> is_known(known.begin(), known.end());
  for (const auto& [name, value] : given) {
    if (is_known.contains(name) || misfits.size() > max_mistakes_shown) continue;
    misfits.push_back({fmt::format("{}/{}", key, name), fmt::format("{} '{}'", lacks, name),
                       known.empty() ? "it has none" : suggest(name, known)});
  }
}

void check_actors(std::vector<Misfit>& misfits, const Model& model, const Action& action,
                  const Call& call) {
  if (call.actor && !has_role(model, *call.actor, action.roles)) {
    misfits.push_back({"actor", fmt::format("'{}' is no actor of '{}'", *call.actor, action.name),
                       actor_hint(model, *call.actor, action.roles)});
  }
  for (const auto& required : action.requirements) {
    const auto* bound = lookup(call.refs, required.name);
    if (bound == nullptr || model.find_role(required.type) == nullptr) continue;
    if (has_role(model, *bound, {required.type})) continue;
    misfits.push_back({"refs/" + required.name,
                       fmt::format("'{}' is no actor of the role '{}'", *bound, required.type),
                       actor_hint(model, *bound, {required.type})});
  }
}

std::optional<Misfit> state_scope_misfit(const Catalog& catalog, const Rule& rule) {
  if (rule.scope.size() != 1) {
    return Misfit{"scope", "a state rule has one scope", "write one entity type, or 'global'"};
  }
  const auto& scope = rule.scope.front();
  if (rule.is_global() || catalog.has_type(scope)) return std::nullopt;
  if (scope == "any" || catalog.find_action(scope) != nullptr) {
    return Misfit{"scope", fmt::format("'{}' is no scope for a state rule", scope),
                  "write an entity type or 'global', or use 'kind: step'"};
  }
  return Misfit{"scope", unknown_type_message(scope),
                nearest(scope, {"global"}) ? suggest(scope, {"global"})
                                           : unknown_type_hint(catalog.model, scope)};
}

std::string action_scope_hint(const Catalog& catalog, const std::string& scope) {
  if (scope == "global" || catalog.has_type(scope)) {
    return "only a state rule has this scope; write an action, a list of them, or 'any'";
  }
  auto choices = names_of(catalog.model.actions);
  choices.insert(choices.begin(), "any");
  return suggest(scope, choices);
}

std::optional<Misfit> name_misfit(const Names& visible, const std::string& key,
                                  const std::optional<expr::Expression>& expression) {
  if (!expression) return std::nullopt;
  const auto unknown = find_unknown_names(visible, expression->source(), expression->references());
  if (unknown.empty()) return std::nullopt;
  return Misfit{key, unknown.front().message, unknown.front().hint};
}

}  // namespace

std::vector<Misfit> call_misfits(const Model& model, const Action* action, const Call& call) {
  if (action == nullptr) {
    return {{"action", fmt::format("unknown action '{}'", call.action),
             suggest(call.action, names_of(model.actions))}};
  }
  std::vector<Misfit> misfits;
  check_actors(misfits, model, *action, call);
  check_keys(misfits, call.params, names_of(action->params), "params",
             fmt::format("'{}' has no param", action->name));
  check_keys(misfits, call.refs, names_of(action->requirements), "refs",
             fmt::format("'{}' requires no", action->name));
  check_keys(misfits, call.captures, names_of(action->captures, &Capture::type), "captures",
             fmt::format("'{}' captures no", action->name));
  return misfits;
}

std::vector<Misfit> scope_misfits(const Catalog& catalog, const Rule& rule) {
  std::vector<Misfit> misfits;
  if (rule.kind == RuleKind::state) {
    if (auto misfit = state_scope_misfit(catalog, rule)) misfits.push_back(std::move(*misfit));
    return misfits;
  }
  if (rule.scope.empty()) {
    return {{"scope", "the scope is empty", "write an action, a list of them, or 'any'"}};
  }
  for (std::size_t index = 0; index < rule.scope.size() && misfits.size() <= max_mistakes_shown;
       ++index) {
    const auto& scope = rule.scope[index];
    if (scope == "any" || catalog.find_action(scope) != nullptr) continue;
    misfits.push_back({rule.scope.size() == 1 ? "scope" : fmt::format("scope/{}", index),
                       fmt::format("unknown action '{}'", scope),
                       action_scope_hint(catalog, scope)});
  }
  return misfits;
}

std::optional<Misfit> find_misfit(const Model& model, const Call& call) {
  const auto misfits = call_misfits(model, model.find_action(call.action), call);
  return misfits.empty() ? std::nullopt : std::optional(misfits.front());
}

std::optional<Misfit> find_misfit(const Model& model, const Rule& rule) {
  const Catalog catalog(model);
  if (const auto misfits = scope_misfits(catalog, rule); !misfits.empty()) return misfits.front();
  const auto visible = visible_to(catalog, rule);
  if (auto misfit = name_misfit(visible, "when", rule.when)) return misfit;
  return name_misfit(visible, "check", rule.check);
}

}  // namespace rook::model
