#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "rook/support/files.h"
#include "rook/support/random.h"

namespace rook {
namespace {

namespace fs = std::filesystem;

// Returns 0, or the error's code.
int write_and_sync(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const auto written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return ::fsync(descriptor) == 0 ? 0 : errno;
}

// A complete copy of the content beside its destination, removed unless it has been renamed.
class Draft {
 public:
  Draft(const fs::path& destination, std::string_view content, mode_t mode = 0666)
      : path_(destination.parent_path() / fmt::format(".{}.{:x}.rook.tmp",
                                                      destination.filename().string(),
                                                      unpredictable_seed())) {
    std::error_code error;
    if (destination.has_parent_path()) fs::create_directories(destination.parent_path(), error);
    if (error) throw cannot_write(destination, error.value());

    const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) throw cannot_write(destination, errno);
    const int code = write_and_sync(descriptor, content);
    ::close(descriptor);
    if (code != 0) {
      ::unlink(path_.c_str());
      throw cannot_write(destination, code);
    }
  }
  ~Draft() { ::unlink(path_.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const char* path() const { return path_.c_str(); }

 private:
  fs::path path_;
};

}  // namespace

Error cannot_write(const fs::path& path, int code) {
  return Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(code)));
}

void make_private_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  ::mkdir(folder.c_str(), S_IRWXU);
}

void write_file(const fs::path& path, std::string_view content) {
  const Draft draft(path, content);
  if (::rename(draft.path(), path.c_str()) != 0) throw cannot_write(path, errno);
}

void remove_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') && name.ends_with(".rook.tmp")) fs::remove(entry.path(), ignored);
  }
}

void write_private_file(const fs::path& path, std::string_view content) {
  const Draft draft(path, content, 0600);
  if (::rename(draft.path(), path.c_str()) != 0) throw cannot_write(path, errno);
}

bool write_new_file(const fs::path& path, std::string_view content) {
  const Draft draft(path, content);
  if (::link(draft.path(), path.c_str()) == 0) return true;
  if (errno == EEXIST) return false;

  // Some file systems have no hard links. Claiming the name first still overwrites nothing.
  const int claim = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (claim < 0 && errno == EEXIST) return false;
  if (claim < 0) throw cannot_write(path, errno);
  ::close(claim);
  if (::rename(draft.path(), path.c_str()) != 0) throw cannot_write(path, errno);
  return true;
}

}  // namespace rook
