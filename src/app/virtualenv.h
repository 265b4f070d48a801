#pragma once

#include <filesystem>

#include "rook/support/process.h"

// A Python virtual environment names the repo by its full path: in its scripts, in what
// `pip install --editable` left, and in the variables that activate it. A copy of it would run the
// repo's own code, and not the copy's, which a patch has changed.
namespace rook::app {

// Points the virtual environment in `folder`, if that is one, from `repo` to `copy`. Throws Error.
void move_virtualenv(const std::filesystem::path& folder, const std::filesystem::path& repo,
                     const std::filesystem::path& copy);

// Does the same for the variables that say where programs and modules are.
Environment with_moved_paths(Environment environment, const std::filesystem::path& repo,
                             const std::filesystem::path& copy);

}  // namespace rook::app
