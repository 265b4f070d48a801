#pragma once

#include <filesystem>

namespace rook::git {

// Whether a package manager filled the folder. What is not committed there counts as ignored, even
// where no ignore rule says so: it is large, is no work of the user's, and the app needs it.
inline bool holds_installed_packages(const std::filesystem::path& folder) {
  std::error_code ignored;
  return folder.filename() == "node_modules" ||
         std::filesystem::is_regular_file(
             std::filesystem::symlink_status(folder / "pyvenv.cfg", ignored));
}

}  // namespace rook::git
