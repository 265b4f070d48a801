#include "rook/model/model.h"

#include <algorithm>
#include <charconv>

namespace rook::model {
namespace {

template <typename Item>
const Item* find_by(const std::vector<Item>& items, std::string Item::*key, std::string_view name) {
  const auto found = std::ranges::find(items, name, key);
  return found == items.end() ? nullptr : &*found;
}

// Which of the role's actors has this name.
std::optional<int> actor_index(const Role& role, std::string_view name) {
  if (!name.starts_with(role.name)) return std::nullopt;
  const auto digits = name.substr(role.name.size());
  if (digits.empty()) return role.count == 1 ? std::optional(0) : std::nullopt;

  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (number < 1 || number > role.count || digits != std::to_string(number)) return std::nullopt;
  return number - 1;
}

}  // namespace

std::string Role::actor_name(int index) const {
  return count == 1 ? name : name + std::to_string(index + 1);
}

const Role* Model::find_role(std::string_view name) const {
  return find_by(roles, &Role::name, name);
}

const Action* Model::find_action(std::string_view name) const {
  return find_by(actions, &Action::name, name);
}

const Reader* Model::find_reader(std::string_view name) const {
  return find_by(readers, &Reader::name, name);
}

const Rule* Model::find_rule(std::string_view id) const {
  return find_by(rules, &Rule::id, id);
}

std::optional<ActorId> Model::find_actor(std::string_view name) const {
  for (const auto& role : roles) {
    if (const auto index = actor_index(role, name)) return ActorId{&role, *index};
  }
  return std::nullopt;
}

}  // namespace rook::model
