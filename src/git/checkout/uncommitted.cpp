// Compares HEAD with the working files directly. `git status` would miss a file that is marked
// assume-unchanged or skip-worktree, and libgit2 cannot read a split or sparse index.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "checkout/state.h"
#include "installed.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

bool is_switched_off(git_repository* repository, const char* name) {
  Owned<git_config, git_config_free> config;
  int value = 1;
  if (git_repository_config(config.out(), repository) == 0) {
    git_config_get_bool(&value, config.get(), name);
  }
  return value == 0;
}

// Only libgit2's own filters exist here, for line ends and $Id$: no program runs.
std::string cleaned(git_repository* repository, const fs::path& path, std::string content) {
  Owned<git_filter_list, git_filter_list_free> filters;
  Buffer result;
  const bool filtered = git_filter_list_load(filters.out(), repository, nullptr, path.c_str(),
                                             GIT_FILTER_TO_ODB, GIT_FILTER_ALLOW_UNSAFE) == 0 &&
                        filters &&
                        git_filter_list_apply_to_buffer(result.out(), filters.get(), content.data(),
                                                        content.size()) == 0;
  return filtered ? result.text() : std::move(content);
}

// Paths count from the top of the working tree.
class Comparison {
 public:
  Comparison(git_repository* repository, fs::path top, fs::path prefix)
      : repository_(repository), top_(std::move(top)), prefix_(std::move(prefix)) {
    const fs::path git_folder = git_repository_path(repository);
    struct stat status {};
    if (::stat((git_folder / "index").c_str(), &status) == 0) index_written_ = status.st_mtim;
    git_repository_index(index_.out(), repository);
    if (index_ && git_index_read(index_.get(), 0) < 0) index_ = {};
    std::error_code ignored;
    may_be_sparse_ = fs::exists(git_folder / "info/sparse-checkout", ignored);
  }

  Changes run(const git_tree* project) {
    compare_folder(project, prefix_);
    // What is in the way goes first: a file may stand where HEAD has a folder.
    removals_.insert(removals_.end(), std::make_move_iterator(restorations_.begin()),
                     std::make_move_iterator(restorations_.end()));
    return std::move(removals_);
  }

 private:
  fs::path in_project(const fs::path& path) const {
    return prefix_.empty() ? path : path.lexically_relative(prefix_);
  }

  const git_index_entry* indexed(const fs::path& path) const {
    return index_ ? git_index_get_bypath(index_.get(), path.c_str(), 0) : nullptr;
  }

  bool is_ignored(const fs::path& path) const {
    int ignored = 0;
    git_ignore_path_is_ignored(&ignored, repository_, path.c_str());
    return ignored != 0 && indexed(path) == nullptr;
  }

  // `tree` is null for a folder that HEAD lacks.
  void remove_untracked(const git_tree* tree, const fs::path& folder) {
    throw_if_interrupted();
    std::error_code error;
    for (fs::directory_iterator entry(top_ / folder, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path name = entry->path().filename();
      if (name == ".git") continue;
      if (tree != nullptr && git_tree_entry_byname(tree, name.c_str()) != nullptr) continue;
      std::error_code ignored;
      const fs::file_status status = entry->symlink_status(ignored);
      if (fs::is_regular_file(status) || fs::is_symlink(status)) {
        if (!is_ignored(folder / name)) removals_.push_back({in_project(folder / name), {}});
      } else if (fs::is_directory(status) && !holds_installed_packages(entry->path()) &&
                 !is_ignored(folder / name / "")) {
        remove_untracked(nullptr, folder / name);
      }
    }
  }

  void compare_folder(const git_tree* tree, const fs::path& folder, bool exists = true) {
    if (exists) remove_untracked(tree, folder);
    for (std::size_t number = 0; number < git_tree_entrycount(tree); ++number) {
      const git_tree_entry* entry = git_tree_entry_byindex(tree, number);
      const fs::path path = folder / git_tree_entry_name(entry);
      struct stat status {};
      const bool is_there = exists && ::lstat((top_ / path).c_str(), &status) == 0;
      const bool is_folder = is_there && S_ISDIR(status.st_mode);
      if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) {
        if (is_there && !is_folder) removals_.push_back({in_project(path), {}});
        Tree inner;
        check(git_tree_lookup(inner.out(), repository_, git_tree_entry_id(entry)),
              fmt::format("read the committed {}", path.string()));
        compare_folder(inner.get(), path, is_folder);
      } else if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB) {
        if (is_folder) remove_untracked(nullptr, path);
        if (is_there ? !is_unchanged(entry, path, status) : !is_left_out(path))
          restore(entry, path);
      }
    }
  }

  bool is_left_out(const fs::path& path) const {
    if (!may_be_sparse_ || !index_) return may_be_sparse_;
    const git_index_entry* entry = indexed(path);
    return entry != nullptr && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
  }

  static bool is_at(const git_index_time& noted, const timespec& actual) {
    return noted.seconds == actual.tv_sec && noted.nanoseconds == actual.tv_nsec;
  }

  // Whether the index vouches for the file, which spares reading it. It cannot for one that was
  // written in the same instant as the index.
  bool is_as_indexed(const git_oid& id, const fs::path& path, const struct stat& status) const {
    const git_index_entry* entry = indexed(path);
    const bool is_older = std::tie(status.st_mtim.tv_sec, status.st_mtim.tv_nsec) <
                          std::tie(index_written_.tv_sec, index_written_.tv_nsec);
    return entry != nullptr && is_older && git_oid_equal(&entry->id, &id) != 0 &&
           entry->file_size == status.st_size && is_at(entry->mtime, status.st_mtim) &&
           is_at(entry->ctime, status.st_ctim);
  }

  // Under Git LFS or git-crypt the commit holds a pointer or ciphertext. Only the filter's program
  // could compare the two, and it may not run, so the size that the index noted must do.
  bool seems_checked_out_by_filter(const git_oid& id, const fs::path& path,
                                   const struct stat& status) const {
    const git_index_entry* entry = indexed(path);
    const char* filter = nullptr;
    return entry != nullptr && git_oid_equal(&entry->id, &id) != 0 &&
           entry->file_size == status.st_size &&
           static_cast<std::size_t>(status.st_size) != read_blob(repository_, id).size() &&
           git_attr_get(&filter, repository_, 0, path.c_str(), "filter") == 0 &&
           git_attr_value(filter) == GIT_ATTR_VALUE_STRING;
  }

  bool is_unchanged(const git_tree_entry* entry, const fs::path& path,
                    const struct stat& status) const {
    const git_oid& id = *git_tree_entry_id(entry);
    const File::Kind kind = kind_of(git_tree_entry_filemode(entry));
    // The copy lacks what cannot be read, so it needs the committed file.
    if (S_ISREG(status.st_mode) && ::access((top_ / path).c_str(), R_OK) != 0) return false;
    if (kind == kind_of(status.st_mode)) {
      if (is_as_indexed(id, path, status)) return true;
      git_oid actual;
      const bool is_same = S_ISREG(status.st_mode) &&
                           git_odb_hashfile(&actual, (top_ / path).c_str(), GIT_OBJECT_BLOB) == 0 &&
                           git_oid_equal(&actual, &id) != 0;
      if (is_same || seems_checked_out_by_filter(id, path, status)) return true;
    }
    return read_working_file(repository_, path, kind) == File{read_blob(repository_, id), kind};
  }

  void restore(const git_tree_entry* entry, const fs::path& path) {
    restorations_.push_back(
        {in_project(path), File{read_blob(repository_, *git_tree_entry_id(entry)),
                                kind_of(git_tree_entry_filemode(entry))}});
  }

  git_repository* repository_;
  fs::path top_;
  fs::path prefix_;
  Index index_;  // Empty if it cannot be read.
  timespec index_written_{};
  bool may_be_sparse_ = false;
  Changes removals_;
  Changes restorations_;
};

}  // namespace

std::optional<File> read_working_file(git_repository* repository, const fs::path& path,
                                      std::optional<File::Kind> committed) {
  const fs::path full = git_repository_workdir(repository) / path;
  struct stat status {};
  if (::lstat(full.c_str(), &status) != 0) return std::nullopt;
  if (S_ISLNK(status.st_mode)) return File{fs::read_symlink(full), File::Kind::link};
  if (!S_ISREG(status.st_mode)) return std::nullopt;

  File file{
      cleaned(repository, path, read_file(full, static_cast<std::size_t>(status.st_size) + 1)),
      kind_of(status.st_mode)};
  if (committed != File::Kind::link && is_switched_off(repository, "core.filemode")) {
    file.kind = committed.value_or(File::Kind::plain);
  }
  return file;
}

std::string Checkout::as_stored(const fs::path& path, std::string content) const {
  return cleaned(state_->repository.get(), state_->prefix / path, std::move(content));
}

Changes Checkout::undo_uncommitted_work() const {
  Comparison comparison(state_->repository.get(), state_->top, state_->prefix);
  if (state_->prefix.empty()) return comparison.run(state_->root.get());

  constexpr std::string_view action = "read the project's committed files";
  TreeEntry entry;
  Tree project;
  check(git_tree_entry_bypath(entry.out(), state_->root.get(), state_->prefix.c_str()), action);
  check(git_tree_lookup(project.out(), state_->repository.get(), git_tree_entry_id(entry.get())),
        action);
  return comparison.run(project.get());
}

}  // namespace rook::git
