#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "checkout/state.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"
#include "rook/support/process.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

using Signature = Owned<git_signature, git_signature_free>;

constexpr std::string_view storing = "store the commit";

bool is_ours(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || status.st_uid == ::geteuid()) return true;
  const char* sudo_user = std::getenv("SUDO_UID");
  return ::geteuid() == 0 && sudo_user != nullptr && sudo_user == std::to_string(status.st_uid);
}

bool is_declared_safe(const Checkout& checkout) {
  bool safe = false;
  for (const auto& [name, value, from_repository] : checkout.settings()) {
    if (name != "safe.directory" || from_repository) continue;
    const bool covers = value.ends_with("/*") &&
                        checkout.top().native().starts_with(value.substr(0, value.size() - 1));
    std::error_code ignored;
    // An empty value withdraws those before it.
    safe = !value.empty() &&
           (safe || value == "*" || covers || fs::equivalent(value, checkout.top(), ignored));
  }
  return safe;
}

void require_trust(const Checkout& checkout) {
  if ((is_ours(checkout.top()) && is_ours(checkout.storage())) || is_declared_safe(checkout))
    return;
  throw Error(fmt::format("the repository at {} belongs to another user", checkout.top().string()),
              fmt::format("Run rook as its owner, or allow it:\n"
                          "git config --global --add safe.directory {}",
                          shell_quote(checkout.top().string())));
}

// The changes within one folder.
struct Edits {
  std::map<std::string, const std::optional<File>*> files;
  std::map<std::string, Edits> folders;
};

class TreeWriter {
 public:
  TreeWriter(git_repository* repository, const git_tree* base) : repository_(repository) {
    check(git_treebuilder_new(builder_.out(), repository, base), storing);
  }

  // Empty if nothing is left in the folder. Removals go first, since a file may replace a folder.
  std::optional<git_oid> write(const Edits& edits) {
    for (const auto& [name, file] : edits.files) {
      if (!*file && holds(name, GIT_OBJECT_BLOB))
        git_treebuilder_remove(builder_.get(), name.c_str());
    }
    for (const auto& [name, inner] : edits.folders)
      write_folder(name, inner);
    for (const auto& [name, file] : edits.files) {
      if (*file) write_blob(name, **file);
    }
    if (git_treebuilder_entrycount(builder_.get()) == 0) return std::nullopt;
    git_oid id;
    check(git_treebuilder_write(&id, builder_.get()), storing);
    return id;
  }

 private:
  const git_tree_entry* entry(const std::string& name) const {
    return git_treebuilder_get(builder_.get(), name.c_str());
  }

  bool holds(const std::string& name, git_object_t type) const {
    return entry(name) != nullptr && git_tree_entry_type(entry(name)) == type;
  }

  void insert(const std::string& name, const git_oid& id, git_filemode_t mode) {
    if (entry(name) != nullptr &&
        !holds(name, mode == GIT_FILEMODE_TREE ? GIT_OBJECT_TREE : GIT_OBJECT_BLOB)) {
      throw Error(fmt::format("cannot commit '{}': HEAD has something else of that name", name),
                  "A commit cannot reach into a submodule or a link, or put a file over a folder.");
    }
    check(git_treebuilder_insert(nullptr, builder_.get(), name.c_str(), &id, mode), storing);
  }

  void write_folder(const std::string& name, const Edits& edits) {
    Tree base;
    if (holds(name, GIT_OBJECT_TREE)) {
      check(git_tree_lookup(base.out(), repository_, git_tree_entry_id(entry(name))), storing);
    }
    if (const auto id = TreeWriter(repository_, base.get()).write(edits)) {
      insert(name, *id, GIT_FILEMODE_TREE);
    } else if (base) {
      git_treebuilder_remove(builder_.get(), name.c_str());
    }
  }

  void write_blob(const std::string& name, const File& file) {
    git_oid id;
    check(git_blob_create_from_buffer(&id, repository_, file.content.data(), file.content.size()),
          storing);
    insert(name, id, mode_of(file.kind));
  }

  git_repository* repository_;
  Owned<git_treebuilder, git_treebuilder_free> builder_;
};

// `role` is AUTHOR or COMMITTER. Empty if git would not know who that is.
Signature signature_of(const Checkout& checkout, std::string_view role) {
  std::string email = checkout.setting("user.email");
  if (email.empty()) email = variable_or("EMAIL", "");
  email = variable_or(fmt::format("GIT_{}_EMAIL", role), email);
  const std::string name =
      variable_or(fmt::format("GIT_{}_NAME", role), checkout.setting("user.name"));
  Signature signature;
  git_signature_now(signature.out(), name.c_str(), email.c_str());
  return signature;
}

git_oid from_hex(const std::string& hex) {
  git_oid id;
  check(git_oid_fromstr(&id, hex.c_str()), storing);
  return id;
}

}  // namespace

std::string Checkout::write_tree(const Changes& changes) const {
  require_trust(*this);
  Edits edits;
  for (const auto& [path, file] : changes) {
    Edits* folder = &edits;
    for (const fs::path& name : (state_->prefix / path).parent_path())
      folder = &folder->folders[name];
    folder->files[path.filename()] = &file;
  }
  const auto id = TreeWriter(state_->repository.get(), state_->root.get()).write(edits);
  if (!id) throw Error("cannot commit a change that deletes every file");
  if (git_oid_equal(&*id, git_tree_id(state_->root.get())) != 0) {
    throw Error("there is nothing to commit: HEAD already holds all of it");
  }
  return to_hex(*id);
}

NewCommit Checkout::commit_on_head(const std::string& tree, const std::string& message) const {
  require_trust(*this);
  Signature author = signature_of(*this, "AUTHOR");
  const Signature committer = signature_of(*this, "COMMITTER");
  const bool has_own_identity = static_cast<bool>(author);
  if (!author) check(git_signature_now(author.out(), "rook", "rook@localhost"), storing);

  git_oid id = from_hex(tree);
  Tree content;
  Buffer tidy_message;
  check(git_tree_lookup(content.out(), state_->repository.get(), &id), storing);
  check(git_message_prettify(tidy_message.out(), message.c_str(), 0, '#'), storing);
  check(git_commit_create_v(&id, state_->repository.get(), nullptr, author.get(),
                            committer ? committer.get() : author.get(), nullptr,
                            tidy_message.text().c_str(), content.get(), 1, state_->head.get()),
        storing);
  return {to_hex(id), has_own_identity};
}

bool Checkout::create_branch(const std::string& name, const std::string& commit) const {
  require_trust(*this);
  const git_oid id = from_hex(commit);
  Reference created;
  const int status = git_reference_create(created.out(), state_->repository.get(),
                                          ("refs/heads/" + name).c_str(), &id, 0, "rook: fix");
  // The lock is that of a run beside this one, or of one that was killed.
  if (status == GIT_EEXISTS || status == GIT_ELOCKED) return false;
  check(status, fmt::format("create the branch {}", name));
  return true;
}

std::optional<std::string> Checkout::find_commit(const std::string& branch,
                                                 const std::string& tree) const {
  const Commit tip = find_revision(state_->repository.get(), "refs/heads/" + branch);
  const bool is_same = tip && git_commit_parentcount(tip.get()) == 1 &&
                       to_hex(*git_commit_parent_id(tip.get(), 0)) == head_id() &&
                       to_hex(*git_commit_tree_id(tip.get())) == tree;
  return is_same ? std::optional(to_hex(*git_commit_id(tip.get()))) : std::nullopt;
}

}  // namespace rook::git
