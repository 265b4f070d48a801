#include "checks/effects.h"

#include <algorithm>

namespace rook::repair {

std::set<std::size_t> find_effective_steps(const engine::Trace& trace) {
  std::set<std::size_t> positions;
  const engine::Sight nothing;
  for (std::size_t at = 0; at < trace.sights.size(); ++at) {
    const engine::Sight& before = at > 0 ? trace.sights[at - 1] : nothing;
    const engine::Sight& after = trace.sights[at];
    const bool is_same = before.state == after.state &&
                         std::ranges::equal(before.entities, after.entities, {},
                                            &engine::Entity::value, &engine::Entity::value);
    if (!is_same) positions.insert(trace.steps[at].position);
  }
  return positions;
}

}  // namespace rook::repair
