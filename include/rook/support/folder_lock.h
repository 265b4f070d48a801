#pragma once

#include <filesystem>

#include "rook/support/descriptor.h"

namespace rook {

// Makes runs take turns at the files in a folder, which it creates. The lock is on the folder,
// since each write replaces a file, and a lock file would end up in commits. It ends with the
// process.
class FolderLock {
 public:
  // Waits for its turn. Where there is no folder to lock, writing will fail and say why.
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  Descriptor folder_;
};

}  // namespace rook
