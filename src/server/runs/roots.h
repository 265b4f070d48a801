#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rook::server {

// The folders whose repos users may run.
class Roots {
 public:
  // Nothing in rook's `home` counts, since other users' runs are there. Throws Error.
  Roots(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& home);

  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  // Takes a whole path, or one from a root, and gives it with no link in it. Throws a Refusal.
  std::filesystem::path resolve(const std::string& repo) const;
  // What looks like a repo, down to a few levels.
  std::vector<std::filesystem::path> find_repos() const;

 private:
  bool holds(const std::filesystem::path& canonical) const;

  std::vector<std::filesystem::path> folders_;
  std::filesystem::path home_;
};

bool has_model(const std::filesystem::path& repo);

}  // namespace rook::server
