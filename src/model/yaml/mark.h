#pragma once

#include <yaml-cpp/mark.h>

#include <algorithm>
#include <cstddef>

namespace rook::model::yaml {

inline std::size_t offset_of(const YAML::Mark& mark) {
  return static_cast<std::size_t>(std::max(mark.pos, 0));
}

}  // namespace rook::model::yaml
