#include "rook/git/files.h"

#include <unistd.h>

#include <set>
#include <system_error>

#include "ignore_rules.h"
#include "installed.h"
#include "rook/support/interrupt.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

// The nearest folder at or above this one that has a .git, or else the folder itself.
fs::path top_of(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path above = folder; above != above.root_path(); above = above.parent_path()) {
    if (fs::exists(above / ".git", ignored)) return above;
  }
  return folder;
}

class Walk {
 public:
  Walk(fs::path top, const fs::path& folder)
      : top_(std::move(top)),
        start_(folder == top_ ? fs::path() : folder.lexically_relative(top_)),
        rules_(top_) {
    for (const fs::path& file : rules_.tracked_files())
      note_tracked(file);
  }

  // Whether nothing in the folder is tracked, and whatever were put there would be ignored.
  bool is_shut_out() const {
    const fs::path anything = start_ / "any name at all";
    return !tracked_.contains(start_.string()) && rules_.ignores_file(anything) &&
           rules_.ignores_folder(anything);
  }

  std::vector<fs::path> files() {
    visit(start_, {});
    return {found_.begin(), found_.end()};
  }

 private:
  void note_tracked(fs::path path) {
    while (!path.empty() && tracked_.insert(path.string()).second)
      path = path.parent_path();
  }

  bool enters(const fs::path& folder) const {
    if (tracked_.contains(folder.string())) return true;
    return !holds_installed_packages(top_ / folder) && !rules_.ignores_folder(folder);
  }

  bool lists(const fs::path& file) const {
    if (access((top_ / file).c_str(), R_OK) != 0) return false;
    return tracked_.contains(file.string()) || !rules_.ignores_file(file);
  }

  // The same folder, from the top of the working tree and from where the walk began.
  void visit(const fs::path& from_top, const fs::path& from_start) {
    throw_if_interrupted();
    std::error_code error;
    for (fs::directory_iterator entry(top_ / from_top, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path name = entry->path().filename();
      if (name == ".git") continue;
      std::error_code ignored;
      const fs::file_status status = entry->symlink_status(ignored);
      if (fs::is_directory(status) && enters(from_top / name)) {
        visit(from_top / name, from_start / name);
      } else if (fs::is_regular_file(status) && lists(from_top / name)) {
        found_.insert(from_start / name);
      }
    }
  }

  fs::path top_;
  fs::path start_;
  IgnoreRules rules_;
  std::set<std::string> tracked_;  // Files, and the folders that hold them.
  std::set<fs::path> found_;
};

}  // namespace

std::vector<fs::path> list_files(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (error || !fs::is_directory(real, error)) return {};

  Walk walk(top_of(real), real);
  // A folder that an outer repository ignores altogether is a project of its own.
  return walk.is_shut_out() ? Walk(real, real).files() : walk.files();
}

}  // namespace rook::git
