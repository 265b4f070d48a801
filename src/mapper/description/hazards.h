#pragma once

#include <optional>
#include <string>

#include "description/cast.h"

namespace rook::mapper {

// Why a request would spoil a run.
struct Hazard {
  std::string reason;
  bool leaves_out = false;  // It is of no use in a scenario either.
};

std::optional<Hazard> hazard_of(const Route& route, const Cast& cast);
// Whether it would lock out the actor that it is applied to.
bool ends_account(const Route& route);

}  // namespace rook::mapper
