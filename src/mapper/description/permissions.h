#pragma once

#include <map>
#include <vector>

#include "description/cast.h"

namespace rook::mapper {

// Which roles the description lets send each request.
class Permissions {
 public:
  Permissions(const Cast& cast, const std::vector<Route>& routes);

  // Empty if it is best sent anonymously.
  std::vector<const Role*> roles_for(const Route& route) const;
  // The roles that it is kept for, if the description says so.
  const std::vector<const Role*>& reserved_for(const Route& route) const;
  bool is_public(const Route& route) const;

 private:
  struct Mentions {
    std::vector<const Role*> reserved;
    std::vector<const Role*> passing;  // It names them, but not as the only ones.
  };

  Mentions read(const Route& route) const;

  const Cast& cast_;
  std::map<const Route*, Mentions> mentions_;
  std::vector<const Role*> unmentioned_;
  bool marks_what_is_secured_ = false;
};

bool speaks_of_admins(const Route& route);
bool accepts(const openapi::Operation& operation, const Carrier& carrier);

}  // namespace rook::mapper
