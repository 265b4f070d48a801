#pragma once

#include <string_view>

namespace rook {

// Writes to standard error when ROOK_DEBUG is set. Never pass it text from the app.
void log_debug(std::string_view message);
// For callers that would rather not put a message together in vain.
bool is_debugging();

}  // namespace rook
