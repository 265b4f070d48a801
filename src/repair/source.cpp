#include "rook/repair/source.h"

#include <algorithm>

#include "rook/support/files.h"

namespace rook::repair {
namespace {

namespace fs = std::filesystem;
using Kind = git::File::Kind;

std::optional<git::File> read_from_disk(const fs::path& folder, const fs::path& relative) {
  fs::path path = folder;
  std::error_code ignored;
  for (const fs::path& name : relative.parent_path()) {
    path /= name;
    if (!fs::is_directory(fs::symlink_status(path, ignored))) return std::nullopt;
  }
  path /= relative.filename();
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::is_symlink(status)) return git::File{fs::read_symlink(path), Kind::link};
  if (!fs::is_regular_file(status)) return std::nullopt;
  const bool is_executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return git::File{read_file(path), is_executable ? Kind::executable : Kind::plain};
}

}  // namespace

Source::Source(fs::path folder)
    : folder_(std::move(folder)), checkout_(git::Checkout::open(folder_)) {
  if (checkout_) undo_ = checkout_->undo_uncommitted_work();
}

bool Source::has_uncommitted_work() const {
  return std::ranges::any_of(
      undo_, [](const git::FileChange& change) { return *change.path.begin() != "rook"; });
}

std::optional<git::File> Source::read(const fs::path& path) const {
  if (path.empty() || path.is_absolute() || std::ranges::count(path, fs::path("..")) > 0) {
    return std::nullopt;
  }
  return checkout_ ? checkout_->read_at_head(path) : read_from_disk(folder_, path);
}

git::FileSource Source::reader() const {
  return [this](const fs::path& path) { return read(path); };
}

}  // namespace rook::repair
