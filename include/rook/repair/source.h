#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "rook/git/checkout.h"

namespace rook::repair {

// The code that a fix is made for: HEAD where the project is in a git repository, and otherwise the
// folder as it is.
class Source {
 public:
  // Throws Error.
  explicit Source(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }
  // Null if there is no repository.
  const git::Checkout* checkout() const { return checkout_.get(); }
  // What makes a copy of the folder equal to this source.
  const git::Changes& undo() const { return undo_; }
  // Outside rook/.
  bool has_uncommitted_work() const;

  // It follows no link.
  std::optional<git::File> read(const std::filesystem::path& path) const;
  git::FileSource reader() const;

 private:
  std::filesystem::path folder_;
  std::unique_ptr<git::Checkout> checkout_;
  git::Changes undo_;
};

}  // namespace rook::repair
