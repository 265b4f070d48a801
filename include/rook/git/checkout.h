#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rook/git/patch.h"

namespace rook::git {

// A project's folder in a git repository, seen against the commit that was HEAD when it was opened.
// Nothing here touches HEAD, the index or the working files. Paths are relative to the project's
// folder. Failures throw Error.
class Checkout {
 public:
  // Null if the folder is in no repository, or if HEAD has no file in it.
  static std::unique_ptr<Checkout> open(const std::filesystem::path& folder);
  ~Checkout();

  // Where the project is in the repository; empty at its top.
  std::filesystem::path prefix() const;
  std::string head_id() const;
  std::optional<File> read_at_head(const std::filesystem::path& path) const;
  // What would make a copy of the folder equal to HEAD. Ignored files are left as they are, since
  // installed packages are among them.
  Changes undo_uncommitted_work() const;
  // The local branches whose names start so, sorted.
  std::vector<std::string> branches(std::string_view start) const;

 private:
  struct State;
  explicit Checkout(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace rook::git
