#include "description/cast.h"

#include <algorithm>

#include "description/offers.h"
#include "description/permissions.h"
#include "description/set_up.h"

namespace rook::mapper {
namespace {

constexpr std::size_t max_roles = 6;

class Casting {
 public:
  Casting(const openapi::Description& description, const std::vector<Route>& routes, Names& names)
      : description_(description), routes_(routes), names_(names) {}

  Cast run() {
    cast_.carrier = main_carrier(description_);
    cast_.entrances = find_entrances(routes_, cast_.carrier);
    speaks_of_admins_ = std::ranges::any_of(routes_, speaks_of_admins);
    for (const auto& entrance : cast_.entrances.sign_ups)
      add_signed_up(entrance);
    if (cast_.roles.empty()) add_ordinary();
    for (const auto& entrance : cast_.entrances.logins)
      add_logged_in(entrance);
    add_key_holders();
    add_admin();
    add_further_credentials();
    find_own_page();
    return std::move(cast_);
  }

 private:
  Role role_called(Words names, bool is_privileged) const {
    is_privileged |= has_any(names, admin_words);
    const auto name = names.front();
    if (has_any(names, admin_words)) {
      std::ranges::move(words_of(admin_words), std::back_inserter(names));
    }
    return {.draft = {.name = name},
            .names = std::move(names),
            .is_privileged = is_privileged,
            .carrier = cast_.carrier};
  }

  bool has_role(const Words& names) const {
    return std::ranges::any_of(cast_.roles, [&](const Role& role) {
      return std::ranges::find_first_of(role.names, names) != role.names.end();
    });
  }

  void add(Role role) {
    if (cast_.roles.size() == max_roles) return;
    role.draft.name = names_.claim(role.draft.name);
    cast_.roles.push_back(std::move(role));
  }

  // One that bears the role's name, or else one for everyone.
  const Route* login_for(const Words& names) const {
    const Route* general = nullptr;
    for (const auto& login : cast_.entrances.logins) {
      if (std::ranges::find_first_of(login.names, names) != login.names.end()) return login.route;
      if (general == nullptr && is_general(login)) general = login.route;
    }
    return general;
  }

  static bool is_general(const Entrance& login) {
    return login.names.empty() || is_among(login.names.front(), "user account");
  }

  void try_sign_up(const Route& route, const Words& names, const RoleChoice& choice) {
    if (has_role({names.front()})) return;
    auto role = role_called(names, false);
    role.draft.count = role.is_privileged ? 1 : 2;
    const auto* login = login_for(names);
    if (login == nullptr && cast_.entrances.logins.size() == 1 && takes_password(route)) {
      login = cast_.entrances.logins.front().route;
    }
    if (login != nullptr && (login == &route || !can_follow(route, *login))) login = nullptr;
    if (sign_up(role, route, login, choice)) add(std::move(role));
  }

  void add_signed_up(const Entrance& entrance) {
    const auto& route = *entrance.route;
    // Beside a real sign-up, an open POST with no sign of one makes an ordinary record.
    const bool is_sure = token_in(route) || takes_password(route);
    if (!cast_.roles.empty() && (!is_sure || entrance.names.empty())) return;

    for (const auto& offer : offers_of(entrance))
      try_sign_up(route, offer.names, offer.choice);
  }

  // With no sign-up, the ordinary role is someone whom the app already knows.
  void add_ordinary() {
    const auto has_users = [](const Route& route) { return has_any(route.path_words, "user"); };
    Words names{std::ranges::any_of(routes_, has_users) ? "caller" : "user"};
    if (mentions(cast_.carrier.scheme_id + " " + cast_.carrier.name, admin_words))
      names = {"admin"};
    const auto* login = login_for({"user", "customer", "member"});
    if (login != nullptr && takes_any_name(*login)) try_sign_up(*login, {"user"}, {});
    if (!cast_.roles.empty()) return;

    auto role = role_called(names, false);
    if (login != nullptr) {
      log_in(role, *login);
    } else if (cast_.carrier.kind != Carrier::Kind::none && cast_.entrances.logins.empty()) {
      present_credential(role);
    } else {
      return;
    }
    add(std::move(role));
  }

  // A login that none of the roles so far can use is someone else's.
  void add_logged_in(const Entrance& entrance) {
    if (cast_.set_up_by(*entrance.route) != nullptr) return;
    const auto& roles = cast_.roles;
    const bool is_theirs =
        !roles.empty() && (roles.front().routes.empty() ||
                           can_follow(*roles.front().routes.front(), *entrance.route));
    const bool is_open_to_all = is_general(entrance) || has_role(entrance.names);
    if (is_open_to_all && is_theirs) return;
    const auto names = is_open_to_all ? Words{"admin"} : entrance.names;
    if (has_role(names)) return;
    auto role = role_called(names, true);
    for (const auto& scheme : description_.security_schemes) {
      if (mentions(scheme.id, names.front())) role.carrier = carrier_of(scheme);
    }
    log_in(role, *entrance.route);
    add(std::move(role));
  }

  // For operations that take only a key of their own, such as `X-Admin-Key`.
  void add_key_holders() {
    std::set<std::string> needed;
    for (const auto& route : routes_) {
      const auto& operation = *route.operation;
      if (operation.allows_anonymous || cast_.is_entrance(route)) continue;
      const auto serves = [&](const Role& role) { return accepts(operation, role.carrier); };
      if (std::ranges::none_of(cast_.roles, serves)) needed.insert(operation.security[0].scheme_id);
    }
    for (const auto& scheme : description_.security_schemes) {
      const auto carrier = carrier_of(scheme);
      const bool is_admins = mentions(scheme.id + " " + scheme.key_name, admin_words);
      const bool is_apart = carrier.is_key() || carrier.kind == Carrier::Kind::basic || is_admins;
      if (!needed.contains(scheme.id) || !is_apart) continue;
      auto role = role_called({is_admins ? "admin" : "key_holder"}, true);
      role.carrier = carrier;
      present_credential(role);
      add(std::move(role));
    }
  }

  void add_admin() {
    const auto& roles = cast_.roles;
    if (!speaks_of_admins_ || roles.empty() || has_role({"admin"})) return;
    // Then "staff" and "admin" are likely to be other words for that role.
    const auto logs_in_specially = [](const Role& role) {
      return role.is_privileged && !role.routes.empty();
    };
    if (std::ranges::any_of(roles, logs_in_specially)) return;
    auto role = role_called({"admin"}, true);
    if (const auto* login = login_for({"user"})) {
      log_in(role, *login);
    } else if (cast_.carrier.kind != Carrier::Kind::none) {
      present_credential(role);
    } else {
      return;
    }
    add(std::move(role));
  }

  // Schemes that an operation needs together with the main one, such as an application's id.
  void add_further_credentials() {
    std::set<std::string> together;
    for (const auto& operation : description_.operations) {
      if (!accepts(operation, cast_.carrier) || operation.security.size() < 2) continue;
      for (const auto& need : operation.security)
        together.insert(need.scheme_id);
    }
    for (const auto& scheme : description_.security_schemes) {
      const auto carrier = carrier_of(scheme);
      if (!together.contains(scheme.id) || carrier.kind != Carrier::Kind::header) continue;
      for (auto& role : cast_.roles) {
        if (model::lookup(role.draft.headers, carrier.name) != nullptr) continue;
        role.draft.headers.emplace_back(carrier.name,
                                        carrier.prefix + template_of("env." + env_name(scheme.id)));
      }
    }
  }

  void find_own_page() {
    const auto page = std::ranges::find_if(routes_, [](const Route& route) {
      return route.is("GET") && is_about_the_actor(route) && !list_of(route, "");
    });
    if (page == routes_.end()) return;
    cast_.own_page = &*page;
    const auto id = record_of(*page, "user").scalar("id");
    for (auto& role : cast_.roles) {
      if (id)
        role.facts.try_emplace("id", Fact{role.draft.setup.size(), id->expression, id->schema});
    }
  }

  const openapi::Description& description_;
  const std::vector<Route>& routes_;
  Names& names_;
  bool speaks_of_admins_ = false;
  Cast cast_;
};

}  // namespace

bool Cast::is_entrance(const Route& route) const {
  return set_up_by(route) != nullptr ||
         std::ranges::count(entrances.logins, &route, &Entrance::route) != 0;
}

const Role* Cast::set_up_by(const Route& route) const {
  const auto found = std::ranges::find_if(
      roles, [&](const Role& role) { return std::ranges::count(role.routes, &route) != 0; });
  return found == roles.end() ? nullptr : &*found;
}

void Cast::capture(Role& role, const std::string& fact) const {
  const auto& [step, expression, schema] = role.facts.at(fact);
  auto& setup = role.draft.setup;
  if (step == setup.size()) {
    setup.push_back({{.method = "GET",
                      .target = target_of(*own_page, {}),
                      .query = role.query,
                      .headers = role.draft.headers}});
  }
  if (model::lookup(setup[step].capture, fact) == nullptr) {
    setup[step].capture.emplace_back(fact, expression);
  }
}

Cast find_cast(const openapi::Description& description, const std::vector<Route>& routes,
               Names& type_names) {
  return Casting(description, routes, type_names).run();
}

}  // namespace rook::mapper
