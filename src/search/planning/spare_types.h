#pragma once

#include <set>
#include <string>
#include <vector>

#include "rook/model/model.h"

namespace rook::search {

// The entity types whose readings no rule, template or `where` uses. Only the guidance gains by
// reading them. With no rules there are none, since the readings are then what is wanted.
std::set<std::string> find_spare_types(const model::Model& model,
                                       const std::vector<const model::Rule*>& rules);

}  // namespace rook::search
