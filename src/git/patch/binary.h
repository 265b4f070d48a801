#pragma once

#include <string>
#include <string_view>

namespace rook::git {

// `data` is FilePatch::binary. Throws Error.
std::string apply_binary(std::string_view content, std::string_view data,
                         std::string_view file_name);

}  // namespace rook::git
