#include "description/permissions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace rook::mapper {
namespace {

constexpr Vocabulary exclusive_words = "only require required restricted reserved role permission";
constexpr Vocabulary owner_words = "owner own your author creator holder unless self";
constexpr std::ptrdiff_t nearness = 3;

std::string refusal_of(const Route& route) {
  const auto& responses = route.operation->responses;
  const auto found = std::ranges::find(responses, "403", &openapi::Response::status);
  return found == responses.end() ? "" : found->description;
}

std::string prose_of(const Route& route) {
  return route.operation->summary + ".\n" + route.operation->description;
}

// Its roles and scopes, and what it says when it refuses someone.
std::string demands_of(const Route& route) {
  auto demands =
      fmt::format("{} . {}", refusal_of(route), fmt::join(route.operation->roles, " . "));
  for (const auto& need : route.operation->security)
    demands += fmt::format(" . {}", fmt::join(need.scopes, " . "));
  return demands;
}

std::string labels_of(const Route& route) {
  return fmt::format("{} . {}", route.shape, fmt::join(route.operation->tags, " . "));
}

// "(admin)", "Admins only", "Requires the admin role", or "A manager approves it".
bool reserves(const std::string& sentence, Vocabulary names, Vocabulary all_names) {
  const auto words = stems_of(sentence);
  const auto name =
      std::ranges::find_if(words, [&](const auto& word) { return is_among(word, names); });
  if (name == words.end()) return false;
  const Words near(name - std::min(nearness, name - words.begin()),
                   name + std::min(nearness, words.end() - name));
  const auto leads_in = [&](const std::string& word) {
    return is_among(word, "a an the and or any as by for") || is_among(word, all_names);
  };
  return has_any(near, exclusive_words) || std::all_of(words.begin(), name, leads_in);
}

bool prose_reserves(std::string prose, Vocabulary names, Vocabulary all_names) {
  std::ranges::replace_if(
      prose, [](char each) { return each == '(' || each == '\n'; }, '.');
  std::istringstream sentences(prose);
  for (std::string sentence; std::getline(sentences, sentence, '.');) {
    if (reserves(sentence, names, all_names)) return true;
  }
  return false;
}

// "User" is said of everyone, as in "admin users only".
std::string vocabulary_of(const Role& role) {
  std::string names;
  if (role.is_privileged && !role.routes.empty()) names = fmt::format("{} ", admin_words);
  for (const auto& name : role.names) {
    const auto last = name.substr(name.rfind('_') + 1);
    if (last != "user") names += last + " ";
  }
  return names;
}

void add_new(std::vector<const Role*>& roles, const Role* role) {
  if (std::ranges::count(roles, role) == 0) roles.push_back(role);
}

}  // namespace

Permissions::Permissions(const Cast& cast, const std::vector<Route>& routes) : cast_(cast) {
  for (const auto& role : cast.roles)
    unmentioned_.push_back(&role);
  for (const auto& route : routes) {
    marks_what_is_secured_ |= !route.operation->allows_anonymous;
    if (cast.is_entrance(route)) continue;
    const auto& mentions = mentions_[&route] = read(route);
    for (const auto* role : mentions.reserved)
      std::erase(unmentioned_, role);
  }
}

Permissions::Mentions Permissions::read(const Route& route) const {
  Mentions found;
  const auto& operation = *route.operation;
  const auto demands = stems_of(demands_of(route));
  const auto prose = prose_of(route);
  std::string all_names;
  for (const auto& role : cast_.roles)
    all_names += vocabulary_of(role);

  for (const auto& role : cast_.roles) {
    const auto names = vocabulary_of(role);
    const bool has_the_key = accepts(operation, role.carrier) && !accepts(operation, cast_.carrier);
    const bool is_named = mentions(prose, names);
    if (has_the_key || has_any(demands, names) ||
        (role.is_privileged && mentions(labels_of(route), names)) ||
        (is_named && prose_reserves(prose, names, all_names))) {
      found.reserved.push_back(&role);
    } else if (is_named) {
      found.passing.push_back(&role);
    }
  }
  const bool also_owners = has_any(demands, owner_words) || mentions(prose, "owner") ||
                           std::ranges::count(operation.roles, "user") != 0;
  if (!found.reserved.empty() && also_owners && found.reserved.front() != &cast_.roles.front()) {
    found.reserved.insert(found.reserved.begin(), &cast_.roles.front());
  }
  return found;
}

bool Permissions::is_public(const Route& route) const {
  return marks_what_is_secured_ && route.operation->allows_anonymous && !route.answers("401") &&
         !route.answers("403");
}

const std::vector<const Role*>& Permissions::reserved_for(const Route& route) const {
  static const std::vector<const Role*> none;
  const auto found = mentions_.find(&route);
  return found == mentions_.end() || is_public(route) ? none : found->second.reserved;
}

std::vector<const Role*> Permissions::roles_for(const Route& route) const {
  if (cast_.roles.empty() || !mentions_.contains(&route)) return {};
  const auto& ordinary = cast_.roles.front();
  if (!reserved_for(route).empty()) return reserved_for(route);
  // What an actor makes needs an owner, who can then read it.
  if (is_public(route)) {
    return ordinary.signs_up() && !route.only_reads() ? std::vector{&ordinary}
                                                      : std::vector<const Role*>();
  }
  std::vector<const Role*> roles;
  for (const auto& role : cast_.roles) {
    if (!role.is_privileged) roles.push_back(&role);
  }
  // With only a privileged login, everyone else is anonymous.
  if (roles.empty()) return {&ordinary};
  for (const auto* role : mentions_.at(&route).passing)
    add_new(roles, role);
  // A role that nothing is reserved for has its work among the operations that do not say.
  for (const auto* role : unmentioned_) {
    if (!route.only_reads()) add_new(roles, role);
  }
  return roles;
}

bool speaks_of_admins(const Route& route) {
  return mentions(demands_of(route) + " . " + labels_of(route), admin_words) ||
         prose_reserves(prose_of(route), admin_words, "");
}

bool accepts(const openapi::Operation& operation, const Carrier& carrier) {
  const auto has = [&](const std::vector<openapi::SecurityNeed>& needs) {
    return std::ranges::count(needs, carrier.scheme_id, &openapi::SecurityNeed::scheme_id) != 0;
  };
  return has(operation.security) || has(operation.other_security);
}

}  // namespace rook::mapper
