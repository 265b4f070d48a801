#pragma once

#include "api/routes.h"

namespace rook::server {

// A run's events as server-sent events, from where the caller left off.
http::Reply watch_run(const Call& call);

}  // namespace rook::server
