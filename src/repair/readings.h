#pragma once

#include <string>

#include "rook/engine/trace.h"
#include "rook/support/secrets.h"

namespace rook::repair {

// Each step of a trace that kept its sights, with its replies and the readings that it changed.
std::string tell_with_readings(const engine::Trace& trace, const Secrets& secrets);

}  // namespace rook::repair
