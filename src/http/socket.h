#pragma once

#include <poll.h>

#include <chrono>
#include <span>

#include "rook/http/message.h"
#include "rook/http/url.h"
#include "rook/support/descriptor.h"
#include "rook/support/interrupt.h"

namespace rook::http {

// No wait lasts longer than this without a look at the deadline and at interrupted().
constexpr std::chrono::milliseconds wait_slice(50);

struct Dialled {
  Descriptor socket;
  Failure failure = Failure::none;
};

// Gives a blocking socket whose reads return within wait_slice. Looks up no name.
Dialled dial(const Endpoint& endpoint, Clock::time_point deadline);

// Returns whether a socket became ready, by `until` or within wait_slice. Throws Interrupted.
bool wait_for_events(std::span<pollfd> sockets, Clock::time_point until);

}  // namespace rook::http
