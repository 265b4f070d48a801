#pragma once

#include <git2.h>

#include <memory>
#include <string>
#include <string_view>

#include "rook/git/patch.h"

// What every user of libgit2 needs.
namespace rook::git {

// Call it before anything else of libgit2.
void start_library();

// Throws Error "cannot <action>: <libgit2's reason>" for a negative status.
void check(int status, std::string_view action);

// Frees a libgit2 object. out() is for the function that makes it.
template <typename Object, void (*release)(Object*)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept { std::swap(object_, other.object_); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Owned() {
    if (object_ != nullptr) release(object_);
  }

  Object** out() { return &object_; }
  Object* get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Object* object_ = nullptr;
};

using Blob = Owned<git_blob, git_blob_free>;
using Commit = Owned<git_commit, git_commit_free>;
using Diff = Owned<git_diff, git_diff_free>;
using Index = Owned<git_index, git_index_free>;
using Reference = Owned<git_reference, git_reference_free>;
using Repository = Owned<git_repository, git_repository_free>;
using Tree = Owned<git_tree, git_tree_free>;
using TreeEntry = Owned<git_tree_entry, git_tree_entry_free>;

class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { git_buf_dispose(&buffer_); }

  git_buf* out() { return &buffer_; }
  std::string text() const {
    return buffer_.size == 0 ? "" : std::string(buffer_.ptr, buffer_.size);
  }

 private:
  git_buf buffer_{};
};

std::string to_hex(const git_oid& id);
git_oid blob_id(std::string_view content);
std::string read_blob(git_repository* repository, const git_oid& id);

git_filemode_t mode_of(File::Kind kind);
File::Kind kind_of(unsigned mode);

}  // namespace rook::git
