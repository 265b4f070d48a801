#include "rook/support/log.h"
#include "rook/support/text.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

namespace rook {

bool is_debugging() {
  static const bool is_set = std::getenv("ROOK_DEBUG") != nullptr;
  return is_set;
}

void log_debug(std::string_view message) {
  if (!is_debugging()) return;
  static const auto logger = spdlog::stderr_logger_mt("rook");
  logger->log(spdlog::level::info, printable(message));
}

}  // namespace rook
