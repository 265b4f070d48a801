#include "private_files.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <array>

#include "credentials.h"
#include "rook/support/files.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

struct SettingsFile {
  const char* variable;  // Names another place for it.
  const char* in_home;
};

constexpr std::array user_settings{
    SettingsFile{"PIP_CONFIG_FILE", ".config/pip/pip.conf"},
    SettingsFile{"", ".pip/pip.conf"},
    SettingsFile{"UV_CONFIG_FILE", ".config/uv/uv.toml"},
    SettingsFile{"NPM_CONFIG_USERCONFIG", ".npmrc"},
    SettingsFile{"GOENV", ".config/go/env"},
    SettingsFile{"", ".cargo/config.toml"},
    SettingsFile{"", ".m2/settings.xml"},
    SettingsFile{"", ".gradle/gradle.properties"},
    SettingsFile{"MISE_GLOBAL_CONFIG_FILE", ".config/mise/config.toml"},
    SettingsFile{"", ".tool-versions"},
};

bool is_readable_file(const fs::path& file) {
  std::error_code error;
  return fs::is_regular_file(file, error) && ::access(file.c_str(), R_OK) == 0;
}

std::string user_name() {
  const passwd* user = ::getpwuid(::getuid());
  return user != nullptr ? user->pw_name : "rook";
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot create {}: {}", folder.string(), error.message()));
}

}  // namespace

PrivateFiles::PrivateFiles(fs::path folder, const UserFiles& user)
    : folder_(std::move(folder)), user_(user), is_new_(canonical_or_empty(folder_).empty()) {
  if (is_new_) {
    make_folder(folder_ / "home");
    make_folder(folder_ / "tmp");
    write_file(folder_ / "empty", "");
    // Java takes the home folder from here, not from HOME.
    write_file(folder_ / "passwd", fmt::format("{}:x:{}:{}::{}:/bin/sh\n", user_name(), ::getuid(),
                                               ::getgid(), sandbox_home));
  }
  copy_user_settings();
}

void PrivateFiles::copy_user_settings() {
  for (const auto& [variable, in_home] : user_settings) {
    const auto file = user_.locate(variable, in_home);
    if (is_readable_file(file)) add_to_home(in_home, cleaned(file));
  }
}

std::string PrivateFiles::cleaned(const fs::path& settings) {
  std::string text = read_file(settings);
  if (settings.filename() == ".tool-versions") return text;
  if (settings.extension() == ".xml") return maven_mirror_settings_of(text);
  text = mirror_settings_of(text);
  const auto paths = user_.paths_in(text);
  named_paths_.insert(named_paths_.end(), paths.begin(), paths.end());
  return text;
}

fs::path PrivateFiles::stand_in_for(const fs::path& original) const {
  return folder_ / "copies" / original.relative_path();
}

void PrivateFiles::add_to_home(const fs::path& name, std::string_view content) const {
  if (is_new_) write_file(folder_ / "home" / name, content);
}

void PrivateFiles::mount_home_and_tmp(MountTable& table) const {
  table.add({Kind::writable, sandbox_home, folder_ / "home"});
  table.add({Kind::writable, "/tmp", folder_ / "tmp"});
  table.add({Kind::provided, "/etc/passwd", folder_ / "passwd"});
}

void PrivateFiles::mount_cleaned(const fs::path& settings, MountTable& table) {
  const auto file = canonical_or_empty(settings);
  if (!is_readable_file(file)) return;
  const auto text = cleaned(file);
  if (is_new_) write_file(stand_in_for(file), text);
  table.add({Kind::replaced, file, stand_in_for(file)});
}

void PrivateFiles::mount_copy(const fs::path& folder, MountTable& table) const {
  const auto copy = stand_in_for(folder);
  if (is_new_) {
    make_folder(copy);
    std::error_code ignored;  // What cannot be read would not have run either.
    fs::copy(folder, copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks, ignored);
  }
  table.add({Kind::writable, folder, copy});
}

void PrivateFiles::mount_empty(const fs::path& file, MountTable& table) const {
  table.add({Kind::replaced, file, folder_ / "empty"});
}

Environment PrivateFiles::variables() {
  const fs::path home = sandbox_home;
  Environment variables{{"HOME", home},
                        {"USER", user_name()},
                        {"LOGNAME", user_name()},
                        {"GOPATH", home / "go"},
                        {"CARGO_HOME", home / ".cargo"},
                        {"NPM_CONFIG_PREFIX", home / ".local"}};
  // As root, tar would give files their old owners, which no sandbox allows.
  if (::getuid() == 0) variables["TAR_OPTIONS"] = "--no-same-owner";
  return variables;
}

}  // namespace rook::app
