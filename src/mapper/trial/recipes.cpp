#include "trial/recipes.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace rook::mapper::trial {
namespace {

using Owner = model::Requirement::Owner;

// The latest entity of the type that the call does not bind yet.
std::optional<std::string> spare_entity(const Script& script, const std::string& type,
                                        const model::Call& call) {
  for (const model::Call& step : std::views::reverse(script)) {
    const std::string* name = model::lookup(step.captures, type);
    const auto binds_it = [&](const auto& ref) { return ref.second == *name; };
    if (name != nullptr && std::ranges::none_of(call.refs, binds_it)) return *name;
  }
  return std::nullopt;
}

void append(Script& script, const Script& recipe, bool shares_parents) {
  const Script earlier = script;
  std::map<std::string, std::string> names;
  std::set<std::string> shared_types;
  for (const model::Call& original : recipe) {
    if (shares_parents && &original != &recipe.back() && original.captures.size() == 1) {
      const auto& [type, name] = original.captures.front();
      const auto parent = spare_entity(earlier, type, {});
      if (parent && shared_types.insert(type).second) {
        names[name] = *parent;
        continue;
      }
    }
    model::Call call = original;
    for (auto& ref : call.refs) {
      if (names.contains(ref.second)) ref.second = names[ref.second];
    }
    for (auto& [type, name] : call.captures) {
      name = names[name] = fmt::format("{}#{}", type, script.size());
    }
    script.push_back(std::move(call));
  }
}

bool bind_entities(Ledger& ledger, const model::DraftAction& action, Script& script,
                   model::Call& call, const Manner& manner) {
  std::vector<model::DraftRequirement> open;
  for (const model::DraftRequirement& requirement : action.requirements) {
    if (ledger.find_role(requirement.type) != nullptr) continue;
    if (!ledger.recipes.contains(requirement.type)) return false;
    if (model::lookup(call.refs, requirement.name) == nullptr) open.push_back(requirement);
  }
  // A child's recipe also makes its parent, which is then the one to bind.
  std::ranges::stable_sort(open, std::greater(), [&](const auto& requirement) {
    return ledger.recipes.at(requirement.type).size();
  });
  for (const model::DraftRequirement& requirement : open) {
    const Script& recipe = ledger.recipes.at(requirement.type);
    const auto peer = peer_of(ledger, recipe.back().actor);
    if (requirement.name == manner.foreign && peer) {
      append(script, with_actors_swapped(recipe, *recipe.back().actor, *peer), false);
    } else if (!spare_entity(script, requirement.type, call) ||
               (!manner.foreign.empty() && open.size() > 1 &&
                owner_in(script, *spare_entity(script, requirement.type, call)) !=
                    recipe.back().actor)) {
      append(script, recipe, manner.shares_parents);
    }
    call.refs.emplace_back(requirement.name, *spare_entity(script, requirement.type, call));
  }
  return true;
}

std::string choose_actor(Ledger& ledger, const model::DraftAction& action, const Script& script,
                         const model::Call& call) {
  for (const model::DraftRequirement& requirement : action.requirements) {
    const std::string* entity = model::lookup(call.refs, requirement.name);
    const auto owner = entity != nullptr ? owner_in(script, *entity) : std::nullopt;
    const model::DraftRole* role = owner ? ledger.role_of(*owner) : nullptr;
    // The admin who made a product is not the one to buy it.
    if (role == nullptr || role->name != action.roles.front()) continue;
    return requirement.owner == Owner::other ? peer_of(ledger, owner).value_or(*owner) : *owner;
  }
  return actor_name(*ledger.find_role(action.roles.front()), 0);
}

void bind_actors(Ledger& ledger, const model::DraftAction& action, model::Call& call) {
  for (const model::DraftRequirement& requirement : action.requirements) {
    const model::DraftRole* role = ledger.find_role(requirement.type);
    if (role == nullptr || model::lookup(call.refs, requirement.name) != nullptr) continue;
    std::string actor = actor_name(*role, 0);
    const bool is_own_role = call.actor && ledger.role_of(*call.actor) == role;
    if (is_own_role) actor = *call.actor;
    if (is_own_role && requirement.owner != Owner::self) {
      actor = peer_of(ledger, actor).value_or(actor);
    }
    call.refs.emplace_back(requirement.name, actor);
  }
}

}  // namespace

std::optional<std::string> peer_of(Ledger& ledger, const std::optional<std::string>& actor) {
  const model::DraftRole* role = actor ? ledger.role_of(*actor) : nullptr;
  if (role == nullptr || role->count < 2) return std::nullopt;
  return actor_name(*role, actor == actor_name(*role, 0) ? 1 : 0);
}

std::optional<std::string> owner_in(const Script& script, const std::string& entity) {
  const model::Call* maker = maker_of(script, entity);
  return maker != nullptr ? maker->actor : std::nullopt;
}

std::optional<Script> lead_up_to(Ledger& ledger, const model::DraftAction& action, Script opening,
                                 model::Call given, const Manner& manner) {
  model::Call call{.action = action.name};
  for (const model::DraftRequirement& requirement : action.requirements) {
    const std::string* bound = model::lookup(given.refs, requirement.name);
    if (bound != nullptr) call.refs.emplace_back(requirement.name, *bound);
  }
  if (!bind_entities(ledger, action, opening, call, manner)) return std::nullopt;

  const model::DraftRole* role = given.actor ? ledger.role_of(*given.actor) : nullptr;
  if (role != nullptr && std::ranges::count(action.roles, role->name) > 0) {
    call.actor = given.actor;
  } else if (!action.roles.empty()) {
    call.actor = choose_actor(ledger, action, opening, call);
  }
  bind_actors(ledger, action, call);
  for (const model::Param& param : action.params) {
    const Value* value = model::lookup(given.params, param.name);
    const bool fits = value != nullptr && param.in_range(*value);
    call.params.emplace_back(param.name, fits ? *value : modest_value(param));
  }
  return followed_by(std::move(opening), std::move(call));
}

}  // namespace rook::mapper::trial
