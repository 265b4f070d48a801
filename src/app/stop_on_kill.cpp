#include "stop_on_kill.h"

#include <fmt/format.h>

#include "rook/support/files.h"

namespace rook::app {
namespace {

// It does nothing but have a cleanup, which runs however it ends.
Command sleeper_for(Command stop, const std::filesystem::path& mark) {
  stop.cleanup = fmt::format("test ! -e {} || exec /bin/sh -c {}", shell_quote(mark.string()),
                             shell_quote(stop.script));
  stop.script = "while :; do kill -s STOP $$; done";
  return stop;
}

}  // namespace

StopOnKill::StopOnKill(const Command& stop, std::filesystem::path mark)
    : mark_(std::move(mark)), sleeper_(sleeper_for(stop, mark_)) {
  write_file(mark_, "");
}

StopOnKill::~StopOnKill() {
  std::error_code ignored;
  std::filesystem::remove(mark_, ignored);
}

}  // namespace rook::app
