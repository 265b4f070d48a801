#pragma once

#include <string>
#include <string_view>

namespace rook::regression {

// A hash of what a test or helper says. Comments, line ends and what a formatter changes (layout,
// quotes, trailing commas, semicolons, parentheses that group nothing) leave it as it is. The
// file's name tells Python from JavaScript. Manifests store it, so it must never change.
std::string fingerprint(std::string_view file_name, std::string_view code);

}  // namespace rook::regression
