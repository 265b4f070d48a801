#pragma once

#include "rook/mapper/trial.h"

namespace rook::mapper {

// The routes as the source shows them, improved by the agent if there is one. Nothing is known of
// their replies. Throws Error if there are none.
openapi::Description describe_source(const Bench& bench);

}  // namespace rook::mapper
