#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "rook/support/process.h"

namespace rook::app {

// The user's environment, and the care with which their files are shown to a sandbox.
class UserFiles {
 public:
  explicit UserFiles(Environment environment);

  const Environment& environment() const { return environment_; }
  // Canonical; empty if there is none.
  const std::filesystem::path& home() const { return home_; }
  // The variable's value if that is an absolute path, else `in_home` under the home folder.
  std::filesystem::path locate(const std::string& variable, std::string_view in_home) const;

  // Whether it is missing, or holds more than one toolchain or one setting could need: the home
  // folder, ~/.config, /tmp and their like.
  bool is_off_limits(const std::filesystem::path& path) const;
  // The absolute paths in a setting's value that are not off limits.
  std::vector<std::filesystem::path> paths_in(std::string_view value) const;

 private:
  Environment environment_;
  std::filesystem::path home_;
  std::vector<std::filesystem::path> broad_folders_;
  std::vector<std::filesystem::path> secret_folders_;
};

// Empty if it is missing.
std::filesystem::path canonical_or_empty(const std::filesystem::path& path);
// Empty if it cannot be listed.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

}  // namespace rook::app
