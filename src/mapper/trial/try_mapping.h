#pragma once

#include "rook/mapper/trial.h"
#include "trial/rig/tap.h"

namespace rook::mapper::trial {

// One trial of a mapping, with every exchange shown to `listener`.
Mapping try_mapping(Mapping mapping, const Bench& bench, const Listener& listener);

}  // namespace rook::mapper::trial
