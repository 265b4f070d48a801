#pragma once

#include <future>
#include <memory>
#include <stop_token>

#include "rook/search/search.h"
#include "rook/support/machine.h"
#include "running/pool.h"

namespace rook::search {

// Starts more instances, one at a time and in the background, while cores stand idle.
class Scaler {
 public:
  Scaler(Pool& pool, int workers, const Hooks& hooks)
      : pool_(pool), workers_(workers), hooks_(hooks) {}
  ~Scaler();

  // Call often. `seconds` is the search's own time, so a short search starts none.
  void tick(double seconds);
  // What was measured while the workers were paused says nothing.
  void forget_measurement(double seconds);

 private:
  bool would_help();

  Pool& pool_;
  int workers_;
  const Hooks& hooks_;
  IdleMeter meter_;
  double measured_at_ = 0;
  bool has_failed_ = false;
  std::stop_source stop_;
  std::future<std::unique_ptr<app::Instance>> starting_;
};

}  // namespace rook::search
