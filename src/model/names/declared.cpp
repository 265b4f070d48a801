#include "names/declared.h"

#include <fmt/format.h>

#include <algorithm>

#include "names/names.h"
#include "rook/support/text.h"

namespace rook::model {

std::vector<std::string> entity_types(const Model& model) {
  auto types = names_of(model.roles);
  for (const auto& action : model.actions) {
    for (const auto& capture : action.captures) {
      if (std::ranges::count(types, capture.type) == 0) types.push_back(capture.type);
    }
  }
  return types;
}

bool is_entity_type(const Model& model, std::string_view name) {
  const auto captures_it = [&](const Action& action) {
    return std::ranges::count(action.captures, name, &Capture::type) != 0;
  };
  return model.find_role(name) != nullptr || std::ranges::any_of(model.actions, captures_it);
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
