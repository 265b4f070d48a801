#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "library.h"
#include "rook/git/checkout.h"

namespace rook::git {

struct Checkout::State {
  Repository repository;
  Commit head;
  Tree root;  // HEAD's.
  std::filesystem::path top;
  std::filesystem::path folder;
  std::filesystem::path prefix;
  std::string branch;
};

// Empty if the revision names no commit here.
Commit find_revision(git_repository* repository, const std::string& revision);

// The file at `path` from the top of the working tree, as `git add` would store it. `committed`
// tells the kind where the file system cannot.
std::optional<File> read_working_file(git_repository* repository, const std::filesystem::path& path,
                                      std::optional<File::Kind> committed);

}  // namespace rook::git
