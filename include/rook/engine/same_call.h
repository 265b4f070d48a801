#pragma once

#include <cstdint>

#include "rook/model/step.h"

namespace rook::engine {

enum class Ignoring : std::uint8_t { nothing, params, refs };

// Whether the same actor asks for the same thing, whatever came of it.
bool same_call(const model::Call& one, const model::Call& other,
               Ignoring ignoring = Ignoring::nothing);

}  // namespace rook::engine
