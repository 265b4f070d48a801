#include "rook/engine/same_call.h"

#include <algorithm>

namespace rook::engine {

bool same_call(const model::Call& one, const model::Call& other, Ignoring ignoring) {
  return one.action == other.action && one.actor == other.actor &&
         (ignoring == Ignoring::refs || std::ranges::is_permutation(one.refs, other.refs)) &&
         (ignoring == Ignoring::params || std::ranges::is_permutation(one.params, other.params));
}

}  // namespace rook::engine
