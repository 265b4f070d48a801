#pragma once

#include <filesystem>
#include <vector>

namespace rook::git {

// The regular files under `folder` that git would not ignore, relative to it and sorted. It honours
// .gitignore files also where the folder is no repository, and follows no symlink.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder);

}  // namespace rook::git
