#pragma once

#include "node.h"
#include "rook/openapi/description.h"

namespace rook::openapi {

// Lays the keywords that hold no further schema, such as `type` and `minimum`, over `schema`.
void apply_keywords(Schema& schema, const Node& node);
// Gives a schema with no `type` the one that its other keywords imply.
void settle_type(Schema& schema);
Schema::Type type_of(const Value& value);

}  // namespace rook::openapi
