#include "rook/support/held_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "rook/support/files.h"

namespace rook {
namespace {

// By the time that a lock is granted, its last owner may have removed the folder.
bool is_still_at(const Descriptor& opened, const std::filesystem::path& folder) {
  struct stat locked {};
  struct stat named {};
  return ::fstat(opened.get(), &locked) == 0 && ::lstat(folder.c_str(), &named) == 0 &&
         locked.st_dev == named.st_dev && locked.st_ino == named.st_ino;
}

Descriptor open_and_flock(const std::filesystem::path& folder, int operation) {
  Descriptor opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!opened || ::flock(opened.get(), operation) != 0 || !is_still_at(opened, folder)) return {};
  return opened;
}

}  // namespace

Descriptor hold_folder(const std::filesystem::path& folder) {
  return open_and_flock(folder, LOCK_SH);
}

Descriptor make_held_folder(const std::filesystem::path& folder) {
  constexpr int attempts = 5;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    make_private_folder(folder);
    if (Descriptor held = hold_folder(folder)) return held;
  }
  return {};
}

Descriptor seize_folder(const std::filesystem::path& folder) {
  return open_and_flock(folder, LOCK_EX | LOCK_NB);
}

}  // namespace rook
