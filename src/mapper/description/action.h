#pragma once

#include <map>
#include <string>
#include <vector>

#include "description/api.h"
#include "description/options.h"

namespace rook::mapper {

// An action that has no name, weight or captures yet.
struct Action {
  model::DraftAction draft;
  const Route* route = nullptr;
  Variant variant;
  Resource* subject = nullptr;  // What its path is about.
  std::vector<std::string> slot_values;
  std::map<std::string, Value> sent;  // The first scalar of each name, in snake case.
  std::string unknown_id;             // An id that nothing gives, and so is made up.
};

// The plain way to send the route's request, and then the others that are worth trying.
std::vector<Action> actions_for(const Route& route, const Api& api);

}  // namespace rook::mapper
