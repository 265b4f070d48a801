#include "library.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "rook/support/error.h"

namespace rook::git {
namespace {

constexpr ssize_t max_cached_bytes = 16 << 20;

int configure_library() {
  const int status = git_libgit2_init();
  if (status < 0) return status;
  // None of these changes how objects and branches are stored.
  std::array extensions{"worktreeconfig", "partialclone", "preciousobjects", "relativeworktrees"};
  git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
  git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, max_cached_bytes);
  // libgit2 runs no hook or program, so another owner's repository is safe to read. Its own check
  // misreads safe.directory; rook makes one before it writes.
  git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
  return status;
}

}  // namespace

void start_library() {
  static const int status = configure_library();
  check(status, "start libgit2");
}

void check(int status, std::string_view action) {
  if (status >= 0) return;
  const git_error* error = git_error_last();
  throw Error(
      fmt::format("cannot {}: {}", action, error != nullptr ? error->message : "libgit2 failed"));
}

std::string to_hex(const git_oid& id) {
  return git_oid_tostr_s(&id);
}

git_oid blob_id(std::string_view content) {
  git_oid id;
  check(git_odb_hash(&id, content.data(), content.size(), GIT_OBJECT_BLOB), "hash a file");
  return id;
}

std::string read_blob(git_repository* repository, const git_oid& id) {
  Blob blob;
  check(git_blob_lookup(blob.out(), repository, &id), "read a committed file");
  return {static_cast<const char*>(git_blob_rawcontent(blob.get())),
          static_cast<std::size_t>(git_blob_rawsize(blob.get()))};
}

git_filemode_t mode_of(File::Kind kind) {
  if (kind == File::Kind::link) return GIT_FILEMODE_LINK;
  return kind == File::Kind::executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

File::Kind kind_of(unsigned mode) {
  if (S_ISLNK(mode)) return File::Kind::link;
  return (mode & S_IXUSR) != 0 ? File::Kind::executable : File::Kind::plain;
}

}  // namespace rook::git
