#pragma once

#include <cstdint>

#include "rook/support/interrupt.h"

namespace rook {

// The cores that this process may run on.
int usable_cores();

// Measures how much of those cores nobody uses.
class IdleMeter {
 public:
  IdleMeter();

  // The average number of idle cores since the last call; 0 where the system does not tell.
  double idle_cores();

 private:
  Clock::time_point measured_at_;
  std::uint64_t idle_ticks_;
};

}  // namespace rook
