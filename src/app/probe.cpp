#include "probe.h"

#include "rook/support/interrupt.h"

namespace rook::app {

http::Response fetch(const http::Endpoint& endpoint, const std::string& path,
                     std::chrono::milliseconds timeout) {
  const auto client = http::make_loopback_client(endpoint);
  client->reconnect(false);
  const auto target = endpoint.path_prefix + (path.starts_with('/') ? "" : "/") + path;
  return client->send({.method = "GET", .target = http::encode_unsafe(target)}, timeout);
}

Health probe_over_http(const http::Endpoint& endpoint, const std::string& path,
                       std::chrono::milliseconds patience) {
  constexpr std::chrono::milliseconds pause(20);
  const auto deadline = Clock::now() + patience;
  for (auto left = patience; left.count() > 0;
       left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())) {
    switch (fetch(endpoint, path, left).failure) {
      case http::Failure::none:
      case http::Failure::malformed:
      case http::Failure::too_large:
      case http::Failure::endless:
      case http::Failure::long_headers:
        return Health::up;
      case http::Failure::unreachable:
        return Health::dead;
      default:
        // A dying app drops its connections a moment before it refuses new ones.
        sleep_for(pause);
    }
  }
  return http::refuses_connections(endpoint) ? Health::dead : Health::hung;
}

}  // namespace rook::app
