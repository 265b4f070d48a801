#pragma once

#include <chrono>

namespace rook {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Thrown by whatever was waiting when the user pressed Ctrl-C. It is no std::exception, so that
// only code that means to handle it does.
struct Interrupted {};

// From now on SIGINT, SIGTERM and SIGHUP only set the flag; a second signal ends the process.
void catch_interrupts();
bool interrupted();
void throw_if_interrupted();
// Lets work go on after Ctrl-C. After SIGTERM or SIGHUP the flag stays set, and it returns false.
bool resume_after_interrupt();
// Throws Interrupted within a few milliseconds of a signal.
void sleep_for(std::chrono::microseconds duration);

}  // namespace rook
