#include "folders.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "rook/support/descriptor.h"
#include "rook/support/error.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "rook/support/paths.h"
#include "virtualenv.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

struct RepoCopier {
  const fs::path& repo;
  const fs::path& copy;
  const std::vector<fs::path>& left_out;

  bool is_left_out(const fs::path& source) const {
    const auto name = source.filename();
    return name == ".git" || name == "__pycache__" ||
           std::ranges::find(left_out, source) != left_out.end();
  }

  // Whether a link's target names the same part of the copy as it does of the repo.
  bool stays_inside(const fs::path& link, const fs::path& target) const {
    const auto from_root = link.parent_path().lexically_relative(repo) / target;
    return target.is_relative() && *from_root.lexically_normal().begin() != "..";
  }

  fs::path target_in_copy(const fs::path& link) const {
    auto target = fs::read_symlink(link);
    if (stays_inside(link, target)) return target;
    std::error_code error;
    auto resolved = fs::weakly_canonical(link.parent_path() / target, error);
    if (error) return target;
    if (is_within(resolved, repo)) return resolved.lexically_relative(link.parent_path());
    // A relative link to a neighbour of the repo would dangle in the copy.
    if (target.is_relative() && !is_within(repo, resolved)) return resolved;
    return target;
  }

  void copy_entry(const fs::path& source, const fs::path& destination) const {
    struct stat status {};
    if (is_left_out(source) || ::lstat(source.c_str(), &status) != 0) return;
    if (S_ISLNK(status.st_mode)) {
      fs::create_symlink(target_in_copy(source), destination);
    } else if (S_ISDIR(status.st_mode)) {
      fs::create_directory(destination);
      copy_children(source, destination);
      move_virtualenv(destination, repo, copy);
      fs::permissions(destination, static_cast<fs::perms>(status.st_mode) | fs::perms::owner_all);
    } else if (S_ISREG(status.st_mode) && ::access(source.c_str(), R_OK) == 0) {
      fs::copy_file(source, destination);
    } else {
      return;
    }
    // Build tools go by these times.
    const std::array times{status.st_atim, status.st_mtim};
    ::utimensat(AT_FDCWD, destination.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
  }

  void copy_children(const fs::path& source, const fs::path& destination) const {
    for (const auto& entry :
         fs::directory_iterator(source, fs::directory_options::skip_permission_denied)) {
      throw_if_interrupted();
      try {
        copy_entry(entry.path(), destination / entry.path().filename());
      } catch (const fs::filesystem_error& error) {
        // An editor or a build may remove a file at any moment.
        if (error.code() == std::errc::no_such_file_or_directory) continue;
        throw Error(fmt::format("cannot copy {} to {}: {}", entry.path().string(), copy.string(),
                                error.code().message()),
                    "Set ROOK_HOME to a folder with room for a copy of the repo.");
      }
    }
  }
};

void make_folders_writable(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(folder, error))) return;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    make_folders_writable(entry->path());
  }
}

Descriptor open_parent(const fs::path& root, const fs::path& relative) {
  if (relative.is_absolute() || std::ranges::count(relative, fs::path("..")) > 0) {
    throw Error(
        fmt::format("cannot write {}: it is outside the workspace", (root / relative).string()));
  }
  constexpr int as_folder = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  Descriptor folder(::open(root.c_str(), as_folder));
  for (const auto& name : relative.parent_path()) {
    ::unlinkat(folder.get(), name.c_str(), 0);  // Leaves a real folder alone.
    ::mkdirat(folder.get(), name.c_str(), 0777);
    folder = Descriptor(::openat(folder.get(), name.c_str(), as_folder));
    if (!folder) throw cannot_write(root / relative, errno);
  }
  return folder;
}

}  // namespace

void copy_repo(const fs::path& repo, const fs::path& copy, const std::vector<fs::path>& left_out) {
  RepoCopier{repo, copy, left_out}.copy_children(repo, copy);
}

void write_beneath(const fs::path& root, const fs::path& relative, std::string_view content,
                   bool is_executable) {
  const Descriptor folder = open_parent(root, relative);
  const auto name = relative.filename();
  ::unlinkat(folder.get(), name.c_str(), 0);
  const Descriptor file(::openat(folder.get(), name.c_str(),
                                 O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 is_executable ? 0777 : 0666));
  if (!file) throw cannot_write(root / relative, errno);
  while (!content.empty()) {
    const auto written = ::write(file.get(), content.data(), content.size());
    if (written < 0) throw cannot_write(root / relative, errno);
    content.remove_prefix(static_cast<std::size_t>(written));
  }
}

void link_beneath(const fs::path& root, const fs::path& relative, const fs::path& target) {
  const Descriptor folder = open_parent(root, relative);
  const auto name = relative.filename();
  ::unlinkat(folder.get(), name.c_str(), 0);
  if (::symlinkat(target.c_str(), folder.get(), name.c_str()) != 0) {
    throw cannot_write(root / relative, errno);
  }
}

void remove_beneath(const fs::path& root, const fs::path& relative) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(root / relative, ignored))) return;
  open_parent(root, relative);
  if (!remove_tree(root / relative)) throw cannot_write(root / relative, errno);
}

bool remove_tree(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return true;
  make_folders_writable(folder);
  fs::remove_all(folder, error);
  return !error;
}

}  // namespace rook::app
