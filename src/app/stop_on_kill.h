#pragma once

#include <filesystem>

#include "rook/support/process.h"

namespace rook::app {

// Runs `stop` if rook dies before this object ends. Outside a sandbox, `app.start` may ask a daemon
// for what only `app.stop` can end.
class StopOnKill {
 public:
  // The file `mark` exists for as long as the object does. Throws Error.
  StopOnKill(const Command& stop, std::filesystem::path mark);
  ~StopOnKill();
  StopOnKill(const StopOnKill&) = delete;
  StopOnKill& operator=(const StopOnKill&) = delete;

 private:
  std::filesystem::path mark_;
  Process sleeper_;
};

}  // namespace rook::app
