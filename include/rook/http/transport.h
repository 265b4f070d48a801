#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "rook/http/message.h"
#include "rook/http/url.h"

namespace rook::http {

// One thread's way to an app. It never sends a request twice, and throws only Interrupted.
class Transport {
 public:
  virtual ~Transport() = default;

  // `timeout` covers the whole request, from connecting to the last byte of the reply.
  virtual Response send(const Request& request, std::chrono::milliseconds timeout) = 0;

  // Makes the requests arrive together, each on its own warm connection: all but the last byte of
  // each is sent first. `offsets_us`, if not empty, delays each last byte by that much.
  virtual std::vector<Response> send_together(std::span<const Request> requests,
                                              std::span<const int> offsets_us,
                                              std::chrono::milliseconds timeout) = 0;

  // Closes the kept connections, and sets whether later ones are kept.
  virtual void reconnect(bool keep_alive) = 0;
};

std::unique_ptr<Transport> make_loopback_client(const Endpoint& endpoint);

// Whether nothing listens there. It connects, but sends nothing.
bool refuses_connections(const Endpoint& endpoint);

}  // namespace rook::http
