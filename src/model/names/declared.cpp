#include "names/declared.h"

#include <fmt/format.h>

#include <set>

#include "names/names.h"
#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook::model {

std::vector<std::string> entity_types(const Model& model) {
  auto types = names_of(model.roles);
  std::set<std::string> seen(types.begin(), types.end());
  for (const auto& action : model.actions) {
    for (const auto& capture : action.captures) {
      if (seen.insert(capture.type).second) types.push_back(capture.type);
    }
  }
  return types;
}

std::string unknown_type_message(std::string_view type) {
  return fmt::format("nothing captures the type '{}'", type);
}

std::string unknown_type_hint(const Model& model, std::string_view type) {
  const auto types = entity_types(model);
  if (nearest(type, types)) return suggest(type, types);
  return fmt::format("give the action that creates one 'capture: {{{}: {{id: response.body.id}}}}'",
                     type);
}

}  // namespace rook::model
