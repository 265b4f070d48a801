#include <fmt/format.h>

#include <map>

#include "patch/binary.h"
#include "patch/hunks.h"
#include "patch/names.h"
#include "rook/git/patch.h"
#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

Error misfit(std::string_view verb, const fs::path& path, std::string_view problem) {
  return Error(fmt::format("the patch {} {}, {}", verb, printable(path.string()), problem),
               "Make the patch against the project's last commit.");
}

// The project with the parts of the patch so far, since a series may change a file many times.
class Patched {
 public:
  explicit Patched(const FileSource& before) : before_(before) {}

  void apply(const FilePatch& patch) {
    File file = starting_point(patch);
    file.content = patch.binary.empty() ? apply_hunks(file.content, patch.hunks, patch.new_name)
                                        : apply_binary(file.content, patch.binary, patch.new_name);
    file.kind = patch.kind.value_or(file.kind);
    if (patch.deletes && !patch.hunks.empty() && !file.content.empty()) {
      throw misfit("deletes", patch.old_name, "which holds more than the patch shows");
    }
    if (patch.deletes || patch.renames) files_[patch.old_name] = std::nullopt;
    if (!patch.deletes) files_[patch.new_name] = std::move(file);
  }

  Changes changes() const {
    Changes changes;
    for (const auto& [path, file] : files_) {
      if (file) require_folders(path);
      if (file != before_(path)) changes.push_back({path, file});
    }
    return changes;
  }

 private:
  std::optional<File> read(const fs::path& path) const {
    const auto changed = files_.find(path);
    return changed != files_.end() ? changed->second : before_(path);
  }

  File starting_point(const FilePatch& patch) const {
    if ((patch.creates || patch.renames || patch.copies) && read(patch.new_name)) {
      throw misfit("creates", patch.new_name, "which already exists");
    }
    if (patch.creates) return {};
    // Git describes a copy against the original, even if the same patch changes that.
    auto file = patch.copies ? before_(patch.old_name) : std::nullopt;
    if (!file) file = read(patch.old_name);
    if (!file) throw misfit("changes", patch.old_name, "which does not exist");
    return std::move(*file);
  }

  // Through a link, a path could lead anywhere.
  void require_folders(const fs::path& path) const {
    for (fs::path folder = path.parent_path(); !folder.empty(); folder = folder.parent_path()) {
      if (!read(folder)) continue;
      throw misfit("writes", path,
                   fmt::format("but {} is a file or a link", printable(folder.string())));
    }
  }

  const FileSource& before_;
  std::map<fs::path, std::optional<File>> files_;
};

}  // namespace

Changes apply_patch(std::string_view patch, const FileSource& before, const fs::path& prefix) {
  std::vector<FilePatch> files = parse_patch(patch);
  resolve_names(files, before, prefix);
  Patched project(before);
  for (const FilePatch& file : files)
    project.apply(file);
  return project.changes();
}

}  // namespace rook::git
