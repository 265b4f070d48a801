#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "rook/http/service.h"

namespace rook::http {

// A request to a service whose reply is read as it comes. It is sent as call_service would send it,
// but its `timeout` bounds only a silence, and Ctrl-C does not end it.
class ServiceStream {
 public:
  explicit ServiceStream(const ServiceRequest& request);
  ~ServiceStream();

  struct Part {
    std::string bytes;  // Of a reply with status 200. Any other reply has its body in `end`.
    std::optional<ServiceResponse> end;
  };

  // What has come since the last call, waiting for at most `patience`.
  Part read(std::chrono::milliseconds patience);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace rook::http
