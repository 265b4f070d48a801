#include "rook/support/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

namespace rook {

void log_debug(std::string_view message) {
  static const auto logger =
      std::getenv("ROOK_DEBUG") != nullptr ? spdlog::stderr_logger_mt("rook") : nullptr;
  if (logger) logger->log(spdlog::level::info, message);
}

}  // namespace rook
