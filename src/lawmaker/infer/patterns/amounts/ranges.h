#pragma once

#include "infer/docket.h"

namespace rook::lawmaker::infer {

// The guard, the schema or the words by which the action refuses this param when it is negative.
Grounds grounds_against_negatives(const Behaviour& behaviour, const model::Param& param);

}  // namespace rook::lawmaker::infer
