#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "privacy/masker.h"
#include "rook/agent/file_view.h"

namespace rook::agent {

// The files of a repo that an agent may see. Nothing else reads a file for one.
class RepoFiles {
 public:
  // `own_folders` are rook's, and are left out if they lie in the repo.
  RepoFiles(const std::filesystem::path& repo,
            const std::vector<std::filesystem::path>& own_folders, const Masker& masker,
            FileView view = {});

  const std::set<std::string>& names() const { return names_; }
  // How names() would spell the path.
  std::string name_of(const std::filesystem::path& path) const;
  // With its secrets masked. Empty if it may not be sent, or is no text.
  std::optional<std::string> read(const std::string& name) const;

 private:
  std::optional<std::string> read_from_disk(const std::string& name) const;

  std::filesystem::path repo_;
  const Masker& masker_;
  FileView view_;
  std::set<std::string> names_;
};

}  // namespace rook::agent
