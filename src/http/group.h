#pragma once

#include <memory>
#include <span>

#include "connection.h"

namespace rook::http {

using Connections = std::span<const std::unique_ptr<Connection>>;

// Finishes exchanges that have begun, so that the app gets the last byte of each request at the
// same moment, or `offsets_us` after it.
void complete_together(Connections members, std::span<const int> offsets_us,
                       Clock::time_point deadline);

}  // namespace rook::http
