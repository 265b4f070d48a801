#pragma once

#include <filesystem>
#include <set>

#include "user_files.h"

namespace rook::app {

// What the programs on the user's PATH need in order to run.
struct Toolchains {
  std::set<std::filesystem::path> paths;
  // Those of `paths` that are a whole installation, and may hold settings of the user's.
  std::set<std::filesystem::path> installations;
  // Where the version managers are, since they would look in the sandbox's home.
  Environment variables;
};

// It includes the Python that a virtualenv in `repo` was made from.
Toolchains find_toolchains(const UserFiles& user, const std::filesystem::path& repo);

}  // namespace rook::app
