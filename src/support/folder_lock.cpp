#include "rook/support/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace rook {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  folder_ = Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A turn is short, and what waits for it may be a finding that Ctrl-C should not lose.
  while (folder_ && ::flock(folder_.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
}

}  // namespace rook
