#include "patch/binary.h"

#include <fmt/format.h>
#include <git2/sys/mempack.h>

#include "library.h"
#include "rook/support/text.h"

namespace rook::git {
namespace {

// libgit2 patches only trees, so the file gets one to itself, in a repository in memory.
constexpr const char* only_file = "file";

Repository repository_in_memory(std::string_view action) {
  Owned<git_odb, git_odb_free> objects;
  git_odb_backend* memory = nullptr;
  Repository repository;
  check(git_odb_new(objects.out()), action);
  check(git_mempack_new(&memory), action);
  check(git_odb_add_backend(objects.get(), memory, 1), action);
  check(git_repository_wrap_odb(repository.out(), objects.get()), action);
  return repository;
}

Tree tree_holding(git_repository* repository, std::string_view content, std::string_view action) {
  git_oid id;
  Owned<git_treebuilder, git_treebuilder_free> builder;
  Tree tree;
  check(git_blob_create_from_buffer(&id, repository, content.data(), content.size()), action);
  check(git_treebuilder_new(builder.out(), repository, nullptr), action);
  check(git_treebuilder_insert(nullptr, builder.get(), only_file, &id, GIT_FILEMODE_BLOB), action);
  check(git_treebuilder_write(&id, builder.get()), action);
  check(git_tree_lookup(tree.out(), repository, &id), action);
  return tree;
}

}  // namespace

std::string apply_binary(std::string_view content, std::string_view data,
                         std::string_view file_name) {
  start_library();
  const std::string action = fmt::format("apply the binary patch of {}", printable(file_name));
  const Repository repository = repository_in_memory(action);
  const Tree tree = tree_holding(repository.get(), content, action);

  const std::string patch = fmt::format("diff --git a/{0} b/{0}\n{1}", only_file, data);
  Diff diff;
  Index patched;
  check(git_diff_from_buffer(diff.out(), patch.data(), patch.size()), action);
  check(git_apply_to_tree(patched.out(), repository.get(), tree.get(), diff.get(), nullptr),
        action);
  const git_index_entry* entry = git_index_get_bypath(patched.get(), only_file, 0);
  return entry != nullptr ? read_blob(repository.get(), entry->id) : "";
}

}  // namespace rook::git
