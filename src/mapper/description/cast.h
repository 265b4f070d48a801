#pragma once

#include <deque>
#include <string>
#include <vector>

#include "description/entrances.h"
#include "description/role.h"

namespace rook::mapper {

// Those who use the app.
struct Cast {
  Carrier carrier;
  std::deque<Role> roles;  // The ordinary one first.
  Entrances entrances;
  const Route* own_page = nullptr;  // `GET /me`

  bool is_entrance(const Route& route) const;
  // The first role whose set-up sends it.
  const Role* set_up_by(const Route& route) const;
  // Makes the role's set-up capture one of its facts.
  void capture(Role& role, const std::string& fact) const;
};

// Role names are claimed from `type_names`, which entity types share.
Cast find_cast(const openapi::Description& description, const std::vector<Route>& routes,
               Names& type_names);

}  // namespace rook::mapper
