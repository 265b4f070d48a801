#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rook/model/model.h"

namespace rook::model {

template <typename Item>
std::vector<std::string> names_of(const std::vector<Item>& items,
                                  std::string Item::*key = &Item::name) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items)
    names.push_back(item.*key);
  return names;
}

// Every type that an action captures, and every role.
std::vector<std::string> entity_types(const Model& model);

// For a type that is none of those.
std::string unknown_type_message(std::string_view type);
std::string unknown_type_hint(const Model& model, std::string_view type);

}  // namespace rook::model
