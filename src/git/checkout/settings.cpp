// libgit2 finds git's usual files, but not those or the values that the environment names.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "checkout/state.h"
#include "rook/support/text.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

std::string found_by(int (*find)(git_buf*)) {
  Buffer path;
  return find(path.out()) < 0 ? "" : path.text();
}

std::vector<std::string> files_outside_repository() {
  std::vector<std::string> files;
  if (std::getenv("GIT_CONFIG_NOSYSTEM") == nullptr) {
    const char* system = std::getenv("GIT_CONFIG_SYSTEM");
    files.push_back(system != nullptr ? system : found_by(git_config_find_system));
  }
  if (const char* global = std::getenv("GIT_CONFIG_GLOBAL")) {
    files.emplace_back(global);
  } else {
    files.push_back(found_by(git_config_find_xdg));
    files.push_back(found_by(git_config_find_global));
  }
  return files;
}

void read_settings(const fs::path& file, git_repository* repository, bool from_repository,
                   std::vector<Setting>& settings) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return;
  const std::string action = fmt::format("read {}", file.string());
  Owned<git_config, git_config_free> config;
  Owned<git_config_iterator, git_config_iterator_free> entries;
  check(git_config_new(config.out()), action);
  check(git_config_add_file_ondisk(config.get(), file.c_str(), GIT_CONFIG_LEVEL_APP, repository, 0),
        action);
  check(git_config_iterator_new(entries.out(), config.get()), action);
  git_config_entry* entry = nullptr;
  while (git_config_next(&entry, entries.get()) == 0)
    settings.push_back(
        {entry->name, entry->value != nullptr ? entry->value : "true", from_repository});
}

// Only a subsection, between the first dot and the last, keeps its case.
std::string normal_name(const std::string& name) {
  const std::size_t first = name.find('.');
  if (first == std::string::npos) return name;
  const std::size_t last = name.rfind('.');
  return lower_ascii(name.substr(0, first)) + name.substr(first, last - first) +
         lower_ascii(name.substr(last));
}

void read_environment(std::vector<Setting>& settings) {
  const char* stated = std::getenv("GIT_CONFIG_COUNT");
  const long count = stated != nullptr ? std::strtol(stated, nullptr, 10) : 0;
  for (long number = 0; number < count; ++number) {
    const char* name = std::getenv(fmt::format("GIT_CONFIG_KEY_{}", number).c_str());
    const char* value = std::getenv(fmt::format("GIT_CONFIG_VALUE_{}", number).c_str());
    if (name == nullptr || value == nullptr) return;
    settings.push_back({normal_name(name), value, false});
  }
}

}  // namespace

std::vector<Setting> Checkout::settings() const {
  git_repository* repository = state_->repository.get();
  std::vector<Setting> settings;
  for (const std::string& file : files_outside_repository())
    read_settings(file, repository, false, settings);
  read_settings(storage() / "config", repository, true, settings);
  read_settings(fs::path(git_repository_path(repository)) / "config.worktree", repository, true,
                settings);
  read_environment(settings);
  return settings;
}

std::string Checkout::setting(std::string_view name) const {
  const std::vector<Setting> all = settings();
  const auto last = std::ranges::find(all.rbegin(), all.rend(), name, &Setting::name);
  return last != all.rend() ? last->value : "";
}

}  // namespace rook::git
