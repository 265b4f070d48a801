#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// The entities that an action makes stay within a parent's capacity, or a number that is stated.
void propose_quotas(const Knowledge& knowledge, Docket& docket);

}  // namespace rook::lawmaker::infer
