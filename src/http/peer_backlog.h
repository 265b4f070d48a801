#pragma once

#include <cstddef>
#include <optional>

#include "rook/support/descriptor.h"

namespace rook::http {

// How many bytes the other end of a loopback connection has received but not yet read. Empty if
// the kernel will not say.
std::optional<std::size_t> unread_by_peer(const Descriptor& socket);

}  // namespace rook::http
