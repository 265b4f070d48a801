#include "rook/git/checkout.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "checkout/state.h"
#include "rook/support/error.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view local_branches = "refs/heads/";

TreeEntry entry_at(const git_tree* tree, const fs::path& path) {
  TreeEntry entry;
  const int status = git_tree_entry_bypath(entry.out(), tree, path.c_str());
  if (status != GIT_ENOTFOUND) check(status, fmt::format("read the committed {}", path.string()));
  return entry;
}

std::optional<File> read_from(const git_tree* tree, const fs::path& path) {
  const TreeEntry entry = entry_at(tree, path);
  if (!entry || git_tree_entry_type(entry.get()) != GIT_OBJECT_BLOB) return std::nullopt;
  return File{read_blob(git_tree_owner(tree), *git_tree_entry_id(entry.get())),
              kind_of(git_tree_entry_filemode(entry.get()))};
}

bool has_files_in(const git_tree* tree, const fs::path& folder) {
  if (folder.empty()) return git_tree_entrycount(tree) > 0;
  const TreeEntry entry = entry_at(tree, folder);
  return entry && git_tree_entry_type(entry.get()) == GIT_OBJECT_TREE;
}

Repository open_around(const fs::path& folder) {
  Repository repository;
  const int status = git_repository_open_ext(repository.out(), folder.c_str(), 0, nullptr);
  if (status >= 0 || status == GIT_ENOTFOUND) return repository;
  const git_error* error = git_error_last();
  throw Error(fmt::format("cannot open the git repository of {}: {}", folder.string(),
                          error != nullptr ? error->message : "libgit2 failed"),
              "rook reads neither SHA-256 nor reftable repositories. In a copy of the folder "
              "without .git, it writes a patch file instead of a branch.");
}

}  // namespace

Commit find_revision(git_repository* repository, const std::string& revision) {
  git_oid id;
  Commit commit;
  const int status = revision.starts_with("refs/")
                         ? git_reference_name_to_id(&id, repository, revision.c_str())
                         : git_oid_fromstr(&id, revision.c_str());
  if (status >= 0) git_commit_lookup(commit.out(), repository, &id);
  return commit;
}

std::unique_ptr<Checkout> Checkout::open(const fs::path& folder) {
  start_library();
  auto state = std::make_unique<State>();
  std::error_code error;
  state->folder = fs::canonical(folder, error);
  if (error) return nullptr;
  state->repository = open_around(state->folder);
  git_repository* repository = state->repository.get();
  if (repository == nullptr || git_repository_workdir(repository) == nullptr) return nullptr;
  state->top = fs::canonical(git_repository_workdir(repository), error);
  if (state->folder != state->top) state->prefix = state->folder.lexically_relative(state->top);

  const std::string action = fmt::format("read HEAD of {}", state->top.string());
  Reference head;
  const int status = git_repository_head(head.out(), repository);
  if (status == GIT_EUNBORNBRANCH) return nullptr;
  check(status, action);
  check(git_commit_lookup(state->head.out(), repository, git_reference_target(head.get())), action);
  check(git_commit_tree(state->root.out(), state->head.get()), action);
  if (!has_files_in(state->root.get(), state->prefix)) return nullptr;
  if (git_reference_is_branch(head.get()) != 0) state->branch = git_reference_shorthand(head.get());
  return std::unique_ptr<Checkout>(new Checkout(std::move(state)));
}

Checkout::Checkout(std::unique_ptr<State> state) : state_(std::move(state)) {}

Checkout::~Checkout() = default;

fs::path Checkout::prefix() const {
  return state_->prefix;
}

const fs::path& Checkout::folder() const {
  return state_->folder;
}

const fs::path& Checkout::top() const {
  return state_->top;
}

fs::path Checkout::storage() const {
  return fs::canonical(git_repository_commondir(state_->repository.get()));
}

std::string Checkout::head_id() const {
  return to_hex(*git_commit_id(state_->head.get()));
}

std::string Checkout::current_branch() const {
  return state_->branch;
}

std::optional<File> Checkout::read_at_head(const fs::path& path) const {
  return read_from(state_->root.get(), state_->prefix / path);
}

std::optional<File> Checkout::read_at(const std::string& revision, const fs::path& path) const {
  const Commit commit = find_revision(state_->repository.get(), revision);
  if (!commit) return std::nullopt;
  Tree tree;
  check(git_commit_tree(tree.out(), commit.get()), fmt::format("read {}", revision));
  return read_from(tree.get(), state_->prefix / path);
}

std::optional<File> Checkout::read_working(const fs::path& path) const {
  std::optional<File::Kind> committed;
  if (const TreeEntry entry = entry_at(state_->root.get(), state_->prefix / path)) {
    committed = kind_of(git_tree_entry_filemode(entry.get()));
  }
  return read_working_file(state_->repository.get(), state_->prefix / path, committed);
}

std::optional<bool> Checkout::is_staged(const fs::path& path) const {
  std::string wanted = state_->prefix / path;
  char* pattern = wanted.data();
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_DISABLE_PATHSPEC_MATCH;
  options.pathspec = {&pattern, 1};
  Diff diff;
  const int status = git_diff_tree_to_index(diff.out(), state_->repository.get(),
                                            state_->root.get(), nullptr, &options);
  return status < 0 ? std::nullopt : std::optional(git_diff_num_deltas(diff.get()) > 0);
}

std::optional<std::size_t> Checkout::commits_ahead_of(const std::string& revision) const {
  const Commit other = find_revision(state_->repository.get(), revision);
  if (!other) return std::nullopt;
  const git_oid* head = git_commit_id(state_->head.get());
  if (git_oid_equal(head, git_commit_id(other.get())) != 0) return 0;
  std::size_t ahead = 0;
  std::size_t behind = 0;
  const int status = git_graph_ahead_behind(&ahead, &behind, state_->repository.get(), head,
                                            git_commit_id(other.get()));
  return status < 0 ? std::nullopt : std::optional(ahead);
}

bool Checkout::has_merged(const std::string& revision) const {
  const Commit other = find_revision(state_->repository.get(), revision);
  if (!other) return false;
  const git_oid* head = git_commit_id(state_->head.get());
  const git_oid* merged = git_commit_id(other.get());
  return git_oid_equal(head, merged) != 0 ||
         git_graph_descendant_of(state_->repository.get(), head, merged) == 1;
}

std::vector<std::string> Checkout::branches(std::string_view start) const {
  Owned<git_reference_iterator, git_reference_iterator_free> references;
  check(git_reference_iterator_new(references.out(), state_->repository.get()), "list branches");
  const std::string wanted = fmt::format("{}{}", local_branches, start);
  std::vector<std::string> names;
  const char* name = nullptr;
  while (git_reference_next_name(&name, references.get()) == 0) {
    if (std::string_view(name).starts_with(wanted))
      names.emplace_back(name + local_branches.size());
  }
  std::ranges::sort(names);
  return names;
}

bool Checkout::has_stash() const {
  git_oid stash;
  return git_reference_name_to_id(&stash, state_->repository.get(), "refs/stash") == 0;
}

}  // namespace rook::git
