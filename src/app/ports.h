#pragma once

#include <cstdint>

#include "rook/support/descriptor.h"

namespace rook::app {

// A TCP port that was free, and that no rook on this machine hands out while this object lasts.
class ReservedPort {
 public:
  // Throws Error if there is none.
  ReservedPort();

  std::uint16_t number() const { return number_; }

 private:
  std::uint16_t number_ = 0;
  Descriptor claim_;
};

}  // namespace rook::app
