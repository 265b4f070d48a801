#pragma once

#include <chrono>
#include <string>

#include "rook/app/instance.h"

namespace rook::app {

// GETs a path under the endpoint's prefix, on a connection that is not kept.
http::Response fetch(const http::Endpoint& endpoint, const std::string& path,
                     std::chrono::milliseconds timeout);

// An app's health as seen from outside. Any reply shows that it is up.
Health probe_over_http(const http::Endpoint& endpoint, const std::string& path,
                       std::chrono::milliseconds patience);

}  // namespace rook::app
