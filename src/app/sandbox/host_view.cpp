#include "host_view.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "enclosure.h"
#include "rook/support/paths.h"
#include "rook/support/splitting.h"
#include "variables.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

// The files in /etc are named since they may be links to elsewhere.
constexpr std::string_view system_paths =
    "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /nix/store /gnu/store "
    "/var/lib/ca-certificates /etc/resolv.conf /etc/hosts /etc/localtime";
constexpr std::string_view system_settings =
    "/etc/pip.conf /etc/xdg/pip/pip.conf /etc/uv/uv.toml /etc/npmrc /usr/etc/npmrc "
    "/usr/local/etc/npmrc /etc/maven/settings.xml /etc/environment";
constexpr std::string_view installation_settings =
    "pip.conf .npmrc etc/npmrc conf/settings.xml .condarc .env";

// Root owns /etc/shadow and the host's keys, and needs no privilege to read them.
void hide_what_is_not_public(const fs::path& folder, const PrivateFiles& files, MountTable& table) {
  for (const auto& entry : entries_of(folder)) {
    struct stat status {};
    if (::lstat(entry.c_str(), &status) != 0 || S_ISLNK(status.st_mode)) continue;
    const bool is_public = (status.st_mode & (S_IROTH | S_IXOTH)) != 0;
    if (is_public && S_ISDIR(status.st_mode)) hide_what_is_not_public(entry, files, table);
    if (is_public || ::access(entry.c_str(), R_OK) != 0) continue;
    if (S_ISDIR(status.st_mode)) {
      table.add({Kind::hidden, entry, {}});
    } else {
      files.mount_empty(entry, table);
    }
  }
}

void show_toolchains(const Toolchains& toolchains, PrivateFiles& files, MountTable& table) {
  for (const auto& path : toolchains.paths) {
    table.show(path);
  }
  for (const auto& installation : toolchains.installations) {
    for (const auto name : split(installation_settings)) {
      files.mount_cleaned(installation / name, table);
    }
    // pyenv and its like write their shims anew after each `pip install`, and fail if they cannot.
    std::error_code error;
    if (fs::is_directory(fs::symlink_status(installation / "shims", error))) {
      files.mount_copy(installation / "shims", table);
    }
  }
}

// Python would look for what `pip install --user` gave the user in the sandbox's home alone.
void show_python_user_packages(const UserFiles& user, const PrivateFiles& files,
                               MountTable& table) {
  for (const auto& python : entries_of(user.locate("PYTHONUSERBASE", ".local") / "lib")) {
    const auto packages = python / "site-packages";
    if (user.is_off_limits(packages)) continue;
    table.show(packages);
    files.add_to_home(".local/lib" / python.filename() / "site-packages/user.pth",
                      fmt::format("{}\n", packages.string()));
  }
}

void show_what_settings_name(const UserFiles& user, const PrivateFiles& files, MountTable& table) {
  for (const auto& [name, value] : portable_variables(user.environment())) {
    for (const auto& path : user.paths_in(value)) {
      table.show(path);
    }
  }
  for (const auto& path : files.named_paths()) {
    table.show(path);
  }
}

// Some accounts have a system folder for a home.
bool is_own_home(const fs::path& home) {
  struct stat status {};
  return home.has_relative_path() && ::stat(home.c_str(), &status) == 0 &&
         status.st_uid == ::getuid();
}

// A virtualenv's scripts and editable installs name the repo by its full path, so the workspace
// takes the repo's place too.
void put_workspace_in_place_of_repo(const Workspace& workspace, MountTable& table) {
  const auto holds = [&](std::string_view folder) { return is_within(folder, workspace.repo()); };
  if (std::ranges::any_of(split("/usr /etc /tmp /run"), holds)) return;
  table.withdraw(workspace.repo());
  mount_workspace(workspace, workspace.repo(), table);
}

}  // namespace

void show_system(MountTable& table) {
  for (const auto path : split(system_paths)) {
    table.show(path);
  }
}

std::vector<Mount> host_view(const Workspace& workspace, const UserFiles& user,
                             const Toolchains& toolchains, PrivateFiles& files) {
  MountTable table;
  show_system(table);
  show_toolchains(toolchains, files, table);
  show_python_user_packages(user, files, table);
  for (const auto settings : split(system_settings)) {
    files.mount_cleaned(settings, table);
  }
  show_what_settings_name(user, files, table);
  hide_what_is_not_public("/etc", files, table);

  // Either home may lie in a folder that is shown, such as /opt.
  if (is_own_home(user.home())) table.add({Kind::hidden, user.home(), {}});
  for (const auto& rook_folder : {workspace.home(), workspace.root().parent_path()}) {
    table.add({Kind::hidden, rook_folder, {}});
  }
  put_workspace_in_place_of_repo(workspace, table);
  mount_workspace(workspace, workspace.root(), table);
  files.mount_home_and_tmp(table);
  return table.arrange();
}

}  // namespace rook::app
