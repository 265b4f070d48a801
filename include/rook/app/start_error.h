#pragma once

#include <cstdint>
#include <string>

#include "rook/support/error.h"

namespace rook::app {

// The app could not be set up or started. The hint holds the end of its log.
class StartError : public Error {
 public:
  enum class Cause : std::uint8_t {
    set_up,
    exited,
    not_listening,  // It ran for as long as it was given, but not on its port.
    not_ready,      // Likewise, but `ready` failed or hung.
    other,
  };

  StartError(Cause cause, const Error& error) : Error(error), cause_(cause) {}

  Cause cause() const { return cause_; }
  bool timed_out() const { return cause_ == Cause::not_listening || cause_ == Cause::not_ready; }

 private:
  Cause cause_;
};

}  // namespace rook::app
