#include "running/scaler.h"

#include <fmt/format.h>

namespace rook::search {
namespace {

constexpr double measuring_seconds = 0.5;

}  // namespace

Scaler::~Scaler() {
  stop_.request_stop();
}

void Scaler::forget_measurement(double seconds) {
  meter_.idle_cores();
  measured_at_ = seconds;
}

bool Scaler::would_help() {
  const bool has_idle_core = meter_.idle_cores() >= 0.6;
  const int instances = pool_.instances();
  if (instances >= workers_ || pool_.isolation() == Isolation::only_one) return false;
  // An app that runs one sequence at a time is mostly waited for, however busy the machine is.
  if (pool_.isolation() == Isolation::own_instance) return instances == 1 || has_idle_core;
  return has_idle_core && instances < usable_cores();
}

void Scaler::tick(double seconds) {
  if (!hooks_.start_instance || has_failed_) return;
  if (starting_.valid()) {
    if (starting_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    try {
      pool_.add_instance(starting_.get());
    } catch (const Error& error) {
      has_failed_ = true;
      hooks_.notice(
          fmt::format("one more instance did not start, so the search goes on with {}: {}",
                      pool_.instances(), error.what()));
    }
    forget_measurement(seconds);
  } else if (seconds >= measured_at_ + measuring_seconds) {
    measured_at_ = seconds;
    if (would_help()) {
      starting_ = std::async(std::launch::async, hooks_.start_instance, stop_.get_token());
    }
  }
}

}  // namespace rook::search
