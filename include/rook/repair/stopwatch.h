#pragma once

#include "rook/support/interrupt.h"

namespace rook::repair {

// Adds up the time that is not rook's own: the app's, its tests', an agent's and the user's.
class Stopwatch {
 public:
  template <typename Work>
  decltype(auto) time(Work&& work) {
    const Lap lap{*this};
    return work();
  }

  double seconds() const { return seconds_; }

 private:
  struct Lap {
    Stopwatch& watch;
    Clock::time_point start = Clock::now();
    double before = watch.seconds_;  // So that a lap inside this one is not counted twice.

    ~Lap() { watch.seconds_ = before + seconds_since(start); }
  };

  double seconds_ = 0;
};

}  // namespace rook::repair
