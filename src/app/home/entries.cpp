#include "home/entries.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "folders.h"
#include "rook/git/checkout.h"
#include "rook/support/error.h"
#include "rook/support/held_folder.h"
#include "rook/support/interrupt.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

// A folder gets this ending before it is emptied, so that no run meets half a clone.
constexpr std::string_view doomed_ending = ".removing";

bool has_shape(std::string_view name, std::string_view shape) {
  if (name.ends_with(doomed_ending)) name.remove_suffix(doomed_ending.size());
  if (const auto star = shape.find('*'); star != std::string_view::npos) {
    if (!name.starts_with(shape.substr(0, star))) return false;
    shape.remove_prefix(star + 1);
    name.remove_prefix(name.size() - std::min(name.size(), shape.size()));
  }
  return std::ranges::equal(name, shape, [](char actual, char wanted) {
    const bool is_digit = actual >= '0' && actual <= '9';
    if (wanted == '9') return is_digit;
    if (wanted == '#') return is_digit || (actual >= 'a' && actual <= 'f');
    return wanted == '?' || actual == wanted;
  });
}

std::vector<fs::path> children_of_type(const fs::path& folder, fs::file_type type) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (entry->symlink_status(ignored).type() == type) children.push_back(entry->path());
  }
  return children;
}

bool differs_from_remote(const fs::path& clone) {
  // Without this, git would look in the folders above.
  std::error_code ignored;
  if (!fs::exists(clone / ".git", ignored)) return !fs::is_empty(clone, ignored);
  try {
    const auto checkout = git::Checkout::open(clone);
    if (!checkout) return false;
    return checkout->branches("").size() > 1 || checkout->has_stash() ||
           checkout->commits_ahead_of("refs/remotes/origin/" + checkout->current_branch()) != 0 ||
           !checkout->undo_uncommitted_work().empty();
  } catch (const Error&) {
    return true;  // What cannot be read may matter.
  }
}

class DiskUse {
 public:
  std::uintmax_t of(const fs::path& path) {
    constexpr std::uintmax_t block_bytes = 512;
    throw_if_interrupted();
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) return 0;
    const bool is_folder = S_ISDIR(status.st_mode);
    if (!is_folder && status.st_nlink > 1 && !linked_files_.insert(status.st_ino).second) return 0;

    std::uintmax_t bytes = static_cast<std::uintmax_t>(status.st_blocks) * block_bytes;
    if (!is_folder) return bytes;
    std::error_code error;
    for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
      bytes += of(entry->path());
    }
    return bytes;
  }

 private:
  std::set<ino_t> linked_files_;
};

}  // namespace

const PileLayout& layout_of(Pile pile) {
  return *std::ranges::find(pile_layouts, pile, &PileLayout::pile);
}

PileEntry::PileEntry(const PileLayout& layout, fs::path path)
    : layout_(&layout), path_(std::move(path)) {
  std::error_code ignored;
  last_used_ = fs::last_write_time(path_, ignored);
}

std::vector<PileEntry> PileEntry::list(Pile pile, const fs::path& home) {
  const PileLayout& layout = layout_of(pile);
  const auto type = layout.holds_files ? fs::file_type::regular : fs::file_type::directory;
  std::vector<PileEntry> entries;
  for (const fs::path& path : children_of_type(home / layout.name, type)) {
    if (has_shape(path.filename().native(), layout.shape)) entries.push_back({layout, path});
  }
  std::ranges::sort(entries, [](const PileEntry& one, const PileEntry& other) {
    return std::tie(one.last_used_, one.path_) > std::tie(other.last_used_, other.path_);
  });
  return entries;
}

std::vector<fs::path> PileEntry::projects() const {
  if (!layout_->is_nested) return {path_};
  return children_of_type(path_, fs::file_type::directory);
}

std::optional<std::vector<Descriptor>> PileEntry::seize() const {
  std::vector<Descriptor> locks;
  if (layout_->holds_files) return locks;
  const auto take = [&](const fs::path& folder) {
    // An app can take away the leave to open the folders of its workspace.
    std::error_code ignored;
    if (::access(folder.c_str(), R_OK | X_OK) != 0) {
      fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
    }
    return static_cast<bool>(locks.emplace_back(seize_folder(folder)));
  };
  if (!take(path_)) return std::nullopt;
  if (layout_->held_part.empty()) return locks;
  for (const fs::path& project : projects()) {
    const fs::path part = project / layout_->held_part;
    std::error_code ignored;
    if (fs::is_directory(fs::symlink_status(part, ignored)) && !take(part)) return std::nullopt;
  }
  return locks;
}

bool PileEntry::holds_work() const {
  if (layout_->pile != Pile::clones || path_.extension() == doomed_ending) return false;
  return !children_of_type(path_, fs::file_type::regular).empty() ||
         std::ranges::any_of(projects(), differs_from_remote);
}

std::uintmax_t PileEntry::bytes_on_disk() const {
  return DiskUse().of(path_);
}

bool PileEntry::remove() const {
  if (!layout_->is_nested) return remove_tree(path_);
  const fs::path doomed = fs::path(path_).replace_extension(doomed_ending);
  std::error_code error;
  fs::rename(path_, doomed, error);
  return remove_tree(error ? path_ : doomed);
}

}  // namespace rook::app
