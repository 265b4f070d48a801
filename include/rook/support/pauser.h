#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "rook/support/process.h"

namespace rook {

// Holds a command still for a moment, with all that it started and that stayed in its session.
// If rook dies meanwhile they are killed as ever. Safe to share between threads.
class Pauser {
 public:
  void while_paused(const Process& process, const std::function<void()>& work);

 private:
  std::mutex mutex_;
  std::vector<int> members_;  // A process of each group. Looking for them takes a while.
};

}  // namespace rook
