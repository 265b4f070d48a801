#pragma once

#include <git2.h>

#include <filesystem>
#include <memory>
#include <vector>

namespace rook::git {

// What git ignores in one working tree. Paths are relative to its top.
class IgnoreRules {
 public:
  // `top` need not be a repository, or one that libgit2 will open.
  explicit IgnoreRules(const std::filesystem::path& top);

  bool ignores_file(const std::filesystem::path& file) const;
  bool ignores_folder(const std::filesystem::path& folder) const;
  // No rule applies to these. Empty where the index cannot be read.
  std::vector<std::filesystem::path> tracked_files() const;

 private:
  std::unique_ptr<git_repository, decltype(&git_repository_free)> repository_;
};

}  // namespace rook::git
