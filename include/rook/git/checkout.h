#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/git/patch.h"

namespace rook::git {

// One line of git's configuration.
struct Setting {
  std::string name;  // Its first and last parts are in lower case.
  std::string value;
  bool from_repository = false;  // Else it is the user's or the system's.
};

struct NewCommit {
  std::string id;
  bool has_own_identity = false;  // Else git knew no name or email, and rook gave its own.
};

// A project's folder in a git repository, seen against the commit that was HEAD when it was opened.
// Nothing here touches HEAD, the index or the working files. Paths are relative to the project's
// folder. Failures throw Error.
class Checkout {
 public:
  // Null if the folder is in no repository, or if HEAD has no file in it.
  static std::unique_ptr<Checkout> open(const std::filesystem::path& folder);
  ~Checkout();

  // Where the project is in the repository; empty at its top.
  std::filesystem::path prefix() const;
  std::string head_id() const;
  std::optional<File> read_at_head(const std::filesystem::path& path) const;
  // What would make a copy of the folder equal to HEAD. Ignored files are left as they are, since
  // installed packages are among them; so are submodules, and what a sparse checkout leaves out.
  Changes undo_uncommitted_work() const;
  // The local branches whose names start so, sorted.
  std::vector<std::string> branches(std::string_view start) const;
  bool has_stash() const;

  // These are canonical. The last is the .git folder, which linked working trees share.
  const std::filesystem::path& folder() const;
  const std::filesystem::path& top() const;
  std::filesystem::path storage() const;
  // Empty if HEAD is detached.
  std::string current_branch() const;
  // In the order that git reads them: of two with one name, the later counts.
  std::vector<Setting> settings() const;
  // The last value of that name; empty if there is none.
  std::string setting(std::string_view name) const;

  // A revision is a commit's id or a full reference, such as "refs/heads/main".
  std::optional<File> read_at(const std::string& revision, const std::filesystem::path& path) const;
  // The working file, as `git add` would store it.
  std::optional<File> read_working(const std::filesystem::path& path) const;
  // A working file's content with the line ends that `git add` would give it.
  std::string as_stored(const std::filesystem::path& path, std::string content) const;
  // Whether the index differs from HEAD in this file or folder. Empty if it cannot be read.
  std::optional<bool> is_staged(const std::filesystem::path& path) const;
  // How many of HEAD's commits the revision lacks; empty if the history here cannot tell.
  std::optional<std::size_t> commits_ahead_of(const std::string& revision) const;
  // Whether HEAD is that commit or comes from it.
  bool has_merged(const std::string& revision) const;

  // These add objects or a branch to the repository, and refuse another owner's as git does.
  // Stores HEAD's tree with the changes, and gives its id.
  std::string write_tree(const Changes& changes) const;
  NewCommit commit_on_head(const std::string& tree, const std::string& message) const;
  // False if the name is taken.
  bool create_branch(const std::string& name, const std::string& commit) const;
  // The branch's commit, if that has this tree and HEAD as its only parent.
  std::optional<std::string> find_commit(const std::string& branch, const std::string& tree) const;

 private:
  struct State;
  explicit Checkout(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace rook::git
