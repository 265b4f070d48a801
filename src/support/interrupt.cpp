#include "rook/support/interrupt.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace rook {
namespace {

std::atomic<Clock::rep> first_signal_at = 0;
std::atomic<bool> must_end = false;

void on_signal(int signal) {
  if (signal != SIGINT) must_end = true;
  // `timeout` and some shells send one signal twice, to the process and to its group.
  constexpr Clock::duration echo = std::chrono::milliseconds(300);
  const auto now = Clock::now().time_since_epoch().count();
  Clock::rep first = 0;
  if (!first_signal_at.compare_exchange_strong(first, now) && now - first > echo.count()) _exit(2);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  // Under nohup the hang-up stays ignored.
  struct sigaction inherited {};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool interrupted() {
  return first_signal_at.load(std::memory_order_relaxed) != 0;
}

void throw_if_interrupted() {
  if (interrupted()) throw Interrupted{};
}

bool resume_after_interrupt() {
  if (must_end) return false;
  first_signal_at = 0;
  return true;
}

void sleep_for(std::chrono::microseconds duration) {
  constexpr Clock::duration slice = std::chrono::milliseconds(10);
  const auto end = Clock::now() + duration;
  for (auto now = Clock::now(); now < end; now = Clock::now()) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::min(slice, end - now));
  }
  throw_if_interrupted();
}

}  // namespace rook
