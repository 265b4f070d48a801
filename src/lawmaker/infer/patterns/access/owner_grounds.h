#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// What says that only its owner may send this request about an entity of the type. `among_others`
// is set if the request names entities of other types too, of which the same might be meant.
Grounds owner_grounds(const Endpoint& endpoint, const Shape& shape, bool among_others,
                      const Knowledge& knowledge);

// The line that looks entities of the type up by their owner, as `WHERE user_id = ?` does.
Grounds query_grounds(const Endpoint& endpoint, const Shape& shape, const Knowledge& knowledge);

// The line that turns a request away. It is evidence only beside traffic that shows strangers
// refused.
Grounds refusing_line(const Endpoint& endpoint);

// Whether one of its guards asks who is calling, and whether its body so much as names the caller.
bool checks_caller(const Handler& handler, const Knowledge& knowledge);
bool uses_caller(const Handler& handler, const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
