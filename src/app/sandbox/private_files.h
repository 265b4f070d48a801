#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "mounts.h"
#include "user_files.h"

namespace rook::app {

// Where things are inside a sandbox.
constexpr std::string_view sandbox_home = "/run/rook/home";
constexpr std::string_view sandbox_mailbox = "/run/rook/mailbox";

// The files that a sandbox has instead of the user's: a home folder, /tmp, and settings without
// credentials. They are kept in a folder that the sandbox does not see, and last as long as that.
class PrivateFiles {
 public:
  // Throws Error.
  PrivateFiles(std::filesystem::path folder, const UserFiles& user);

  void mount_home_and_tmp(MountTable& table) const;
  // Puts a copy without credentials in place of a package manager's settings, if there are any.
  void mount_cleaned(const std::filesystem::path& settings, MountTable& table);
  // Puts a writable copy in place of a folder.
  void mount_copy(const std::filesystem::path& folder, MountTable& table) const;
  void mount_empty(const std::filesystem::path& file, MountTable& table) const;
  // Adds a file to the home folder, unless an earlier sandbox has had the chance to change that.
  void add_to_home(const std::filesystem::path& name, std::string_view content) const;

  // The certificates and local package folders that the settings name.
  const std::vector<std::filesystem::path>& named_paths() const { return named_paths_; }
  // HOME, and where package managers are to install.
  static Environment variables();

 private:
  std::string cleaned(const std::filesystem::path& settings);
  std::filesystem::path stand_in_for(const std::filesystem::path& original) const;
  void copy_user_settings();

  std::filesystem::path folder_;
  const UserFiles& user_;
  bool is_new_;
  std::vector<std::filesystem::path> named_paths_;
};

}  // namespace rook::app
