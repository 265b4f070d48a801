#include "user_files.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "rook/support/paths.h"
#include "rook/support/splitting.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view broad_in_system = "/home /root /tmp /var/tmp /var/lib /run/user /mnt";
constexpr std::string_view broad_in_home =
    ". .config .cache .local .local/share .cargo .m2 .gradle";
constexpr std::string_view secret_in_system = "/proc /dev";
constexpr std::string_view secret_in_home = ".ssh .gnupg .aws .kube";

void add_existing(std::vector<fs::path>& folders, const fs::path& base, std::string_view names) {
  for (const auto name : split(names)) {
    if (auto folder = canonical_or_empty(base / name); !folder.empty()) {
      folders.push_back(std::move(folder));
    }
  }
}

}  // namespace

UserFiles::UserFiles(Environment environment) : environment_(std::move(environment)) {
  std::vector<fs::path> homes;
  if (environment_.contains("HOME")) homes.push_back(canonical_or_empty(environment_.at("HOME")));
  if (const passwd* user = ::getpwuid(::getuid())) {
    homes.push_back(canonical_or_empty(user->pw_dir));
  }
  std::erase(homes, fs::path());
  if (!homes.empty()) home_ = homes.front();

  add_existing(broad_folders_, "/", broad_in_system);
  add_existing(secret_folders_, "/", secret_in_system);
  for (const auto& home : homes) {
    add_existing(broad_folders_, home, broad_in_home);
    add_existing(secret_folders_, home, secret_in_home);
  }
}

fs::path UserFiles::locate(const std::string& variable, std::string_view in_home) const {
  const auto found = environment_.find(variable);
  if (found != environment_.end() && found->second.starts_with('/')) return found->second;
  return home_.empty() ? fs::path() : home_ / in_home;
}

bool UserFiles::is_off_limits(const fs::path& path) const {
  const auto real = canonical_or_empty(path);
  const auto is_held = [&](const fs::path& folder) { return is_within(folder, real); };
  const auto holds = [&](const fs::path& folder) { return is_within(real, folder); };
  return !path.is_absolute() || real.empty() || std::ranges::any_of(broad_folders_, is_held) ||
         std::ranges::any_of(secret_folders_, holds);
}

std::vector<fs::path> UserFiles::paths_in(std::string_view value) const {
  std::vector<fs::path> paths;
  const auto add = [&](std::string_view word) {
    const bool is_host_of_url = word.starts_with("//") && !word.starts_with("///");
    if (!is_host_of_url && !is_off_limits(word)) paths.push_back(fs::path(word).lexically_normal());
  };
  for (const auto part : split(value, ":\n")) {
    // A path may hold spaces, and spaces may separate paths.
    if (canonical_or_empty(part).empty()) {
      std::ranges::for_each(split(part, " =,\"'"), add);
    } else {
      add(part);
    }
  }
  return paths;
}

fs::path canonical_or_empty(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace rook::app
