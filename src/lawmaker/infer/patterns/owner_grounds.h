#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// What says that only its owner may send this request about an entity of the type. `among_others`
// is set if the request names entities of other types too, of which the same might be meant.
Grounds owner_grounds(const Endpoint& endpoint, const Shape& shape, bool among_others,
                      const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
