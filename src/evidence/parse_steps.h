#pragma once

#include "rook/evidence/json_cursor.h"
#include "rook/model/model.h"

namespace rook::evidence {

// A counterexample's `steps`. With a model, they are checked against it and completed.
model::Sequence parse_steps(const JsonCursor& steps, const model::Model* model);

}  // namespace rook::evidence
