#pragma once

#include <functional>

#include "rook/http/transport.h"

namespace rook::http {

// Does the given work while the app is held still.
using WhilePaused = std::function<void(const std::function<void()>&)>;

// A loopback client that pauses the app while the last bytes of a group without offsets go out.
// Woken by the first of them, an app may otherwise answer it before the next is sent.
std::unique_ptr<Transport> make_pausing_client(const Endpoint& endpoint, WhilePaused while_paused);

}  // namespace rook::http
