#pragma once

#include <filesystem>
#include <vector>

#include "patch/parse.h"

namespace rook::git {

// Turns each old_name and new_name into a path in the project. They then differ only for a rename
// or a copy. Throws Error for a path outside the project or inside .git.
void resolve_names(std::vector<FilePatch>& files, const FileSource& before,
                   const std::filesystem::path& prefix);

}  // namespace rook::git
