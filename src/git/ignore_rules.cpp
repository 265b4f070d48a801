#include "ignore_rules.h"

#include <git2/sys/repository.h>
#include <unistd.h>

#include <system_error>

#include "library.h"
#include "rook/support/files.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view reading_rules = "read git's ignore rules";

// Null for a SHA-256 repository, or none at all.
git_repository* open_repository(const fs::path& top) {
  git_repository* repository = nullptr;
  if (git_repository_open_ext(&repository, top.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr) <
      0) {
    return nullptr;
  }
  const char* working_tree = git_repository_workdir(repository);
  std::error_code ignored;
  if (working_tree != nullptr && fs::equivalent(working_tree, top, ignored)) return repository;
  git_repository_free(repository);
  return nullptr;
}

// Lets a repository that exists only in memory read the ignore files under `top`.
void lay_over(git_repository* repository, const fs::path& top) {
  git_config* config = nullptr;
  if (git_config_open_default(&config) < 0) check(git_config_new(&config), reading_rules);
  git_repository_set_config(repository, config);
  git_config_free(config);
  check(git_repository_set_workdir(repository, top.c_str(), 0), reading_rules);

  const fs::path excludes = top / ".git/info/exclude";
  std::error_code ignored;
  if (!fs::is_regular_file(excludes, ignored) || access(excludes.c_str(), R_OK) != 0) return;
  check(git_ignore_add_rule(repository, read_file(excludes).c_str()), reading_rules);
}

}  // namespace

IgnoreRules::IgnoreRules(const fs::path& top) : repository_(nullptr, git_repository_free) {
  start_library();
  repository_.reset(open_repository(top));
  if (repository_) return;

  git_repository* in_memory = nullptr;
  check(git_repository_new(&in_memory), reading_rules);
  repository_.reset(in_memory);
  lay_over(in_memory, top);
}

bool IgnoreRules::ignores_file(const fs::path& file) const {
  int ignored = 0;
  // In doubt a file counts as ignored, since what is listed may be shown to an agent.
  return git_ignore_path_is_ignored(&ignored, repository_.get(), file.c_str()) < 0 || ignored != 0;
}

bool IgnoreRules::ignores_folder(const fs::path& folder) const {
  return ignores_file(folder / "");
}

std::vector<fs::path> IgnoreRules::tracked_files() const {
  git_index* opened = nullptr;
  if (git_repository_path(repository_.get()) == nullptr) return {};
  if (git_repository_index(&opened, repository_.get()) < 0) return {};
  const std::unique_ptr<git_index, decltype(&git_index_free)> index(opened, git_index_free);

  std::vector<fs::path> files;
  for (std::size_t number = 0; number < git_index_entrycount(opened); ++number) {
    files.emplace_back(git_index_get_byindex(opened, number)->path);
  }
  return files;
}

}  // namespace rook::git
