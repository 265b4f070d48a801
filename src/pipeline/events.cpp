#include "rook/pipeline/events.h"

#include <array>

namespace rook::pipeline {

std::string_view to_string(Step step) {
  constexpr std::array names{"understand", "rules", "search", "shrink", "fix", "ship"};
  return names[static_cast<std::size_t>(step)];
}

}  // namespace rook::pipeline
