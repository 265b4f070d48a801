#pragma once

#include <string_view>

namespace rook {

// Writes to standard error when ROOK_DEBUG is set. Never pass it text from the app.
void log_debug(std::string_view message);

}  // namespace rook
