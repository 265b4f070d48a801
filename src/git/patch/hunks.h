#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "patch/parse.h"

namespace rook::git {

// A hunk may have moved, and its line ends may differ from the file's; every line of its context
// must be there. Throws Error.
std::string apply_hunks(std::string_view content, const std::vector<Hunk>& hunks,
                        std::string_view file_name);

}  // namespace rook::git
