#include "toolchains.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "rook/support/environment.h"
#include "rook/support/paths.h"
#include "rook/support/splitting.h"
#include "variables.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

struct VersionManager {
  const char* variable;
  const char* in_home;
};

constexpr std::array version_managers{
    VersionManager{"PYENV_ROOT", ".pyenv"},
    VersionManager{"RBENV_ROOT", ".rbenv"},
    VersionManager{"NODENV_ROOT", ".nodenv"},
    VersionManager{"GOENV_ROOT", ".goenv"},
    VersionManager{"JENV_ROOT", ".jenv"},
    VersionManager{"NVM_DIR", ".nvm"},
    VersionManager{"VOLTA_HOME", ".volta"},
    VersionManager{"RUSTUP_HOME", ".rustup"},
    VersionManager{"SDKMAN_DIR", ".sdkman"},
    VersionManager{"ASDF_DATA_DIR", ".asdf"},
    VersionManager{"MISE_DATA_DIR", ".local/share/mise"},
};

// A folder that has one of these is an installation: a virtualenv, a conda environment, a JDK, Go,
// Node, Maven or Homebrew. Any other `bin` may be part of a project, or sit beside a tool's login.
constexpr std::string_view installation_marks =
    "pyvenv.cfg conda-meta lib/jvm.cfg pkg/tool include/node bin/m2.conf Cellar";
constexpr std::string_view program_folders = "bin sbin condabin";
constexpr std::string_view folders_beside_programs = "lib lib64 libexec include share";

bool is_there(const fs::path& path) {
  return ::access(path.c_str(), F_OK) == 0;
}

bool leads_through(const fs::path& path, const fs::path& folder) {
  for (auto outer = path; outer.has_relative_path(); outer = outer.parent_path()) {
    if (is_within(canonical_or_empty(outer), folder)) return true;
  }
  return false;
}

bool is_virtualenv(const fs::path& folder) {
  return is_there(folder / "pyvenv.cfg");
}

// The canonical folder of each file that a link leads to, up to the one that is no link.
std::vector<fs::path> folders_on_the_way(fs::path link) {
  constexpr std::size_t most_links = 8;
  std::vector<fs::path> folders;
  std::error_code error;
  while (folders.size() < most_links && fs::is_symlink(link, error)) {
    link = link.parent_path() / fs::read_symlink(link, error);
    folders.push_back(canonical_or_empty(link.parent_path()));
  }
  return folders;
}

class Finder {
 public:
  explicit Finder(const UserFiles& user) : user_(user) {}

  Toolchains result() && { return std::move(found_); }

  void add_version_managers() {
    for (const auto& [variable, in_home] : version_managers) {
      const auto folder = user_.locate(variable, in_home);
      if (add_installation(folder)) found_.variables[variable] = folder;
    }
  }

  void add_path_folder(const fs::path& folder) {
    if (!add(folder) || !searched_.insert(canonical_or_empty(folder)).second) return;
    add_surroundings(canonical_or_empty(folder));
    for (const auto& entry : entries_of(folder)) {
      std::error_code error;
      if (fs::is_symlink(entry, error)) add_program(entry);
    }
  }

  // The repo is not trusted, so its link counts only if it leads to a Python, and never shows
  // another project's virtualenv.
  void add_base_of_virtualenv(const fs::path& folder, const fs::path& repo) {
    if (!is_virtualenv(folder) || !is_within(canonical_or_empty(folder), repo)) return;
    const auto python = folder / "bin/python";
    const bool is_python = canonical_or_empty(python).filename().string().starts_with("python");
    if (!is_python || !is_program(python) || !add(python)) return;
    for (const auto& programs : folders_on_the_way(python)) {
      if (!is_virtualenv(programs.parent_path())) add_surroundings(programs);
    }
  }

  bool add(const fs::path& path) {
    if (user_.is_off_limits(path)) return false;
    found_.paths.insert(path);
    return true;
  }

 private:
  bool add_installation(const fs::path& folder) {
    if (!add(folder)) return false;
    found_.installations.insert(canonical_or_empty(folder));
    return true;
  }

  void add_program(const fs::path& link) {
    if (!is_program(link)) return;
    std::error_code error;
    // Most links stay in their folder, which is shown already.
    if (searched_.contains(canonical_or_empty(link).parent_path()) &&
        !fs::read_symlink(link, error).has_parent_path()) {
      return;
    }
    if (!add(link)) return;
    // A link on the way may be a virtualenv's Python, which needs that virtualenv.
    for (const auto& folder : folders_on_the_way(link)) {
      add_surroundings(folder);
    }
  }

  // What the programs in a canonical folder load from around it.
  void add_surroundings(const fs::path& folder) {
    if (!surrounded_.insert(folder).second) return;
    for (auto outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
      if (outer.filename() == "node_modules") add(outer);
    }
    if (!is_among(folder.filename().string(), program_folders)) return;
    const auto prefix = folder.parent_path();
    const auto is_marked = [&](std::string_view mark) { return is_there(prefix / mark); };
    if (std::ranges::any_of(split(installation_marks), is_marked) && add_installation(prefix)) {
      // A virtualenv links to the Python that it was made from.
      return add_program(folder / "python");
    }
    for (const auto name : split(folders_beside_programs)) {
      if (prefix != user_.home()) add(prefix / name);
    }
  }

  const UserFiles& user_;
  Toolchains found_;
  std::set<fs::path> searched_;
  std::set<fs::path> surrounded_;
};

}  // namespace

Toolchains find_toolchains(const UserFiles& user, const fs::path& repo) {
  Finder finder(user);
  finder.add_version_managers();
  for (const auto& [name, value] : toolchain_variables(user.environment())) {
    for (const auto& path : user.paths_in(value)) {
      // The workspace has these, and the repo is not to choose what else is shown.
      if (leads_through(path, repo)) continue;
      if (name == "PATH") {
        finder.add_path_folder(path);
      } else {
        finder.add(path);
      }
    }
  }
  for (const auto& folder : entries_of(repo)) {
    finder.add_base_of_virtualenv(folder, repo);
    std::error_code ignored;
    if (fs::is_symlink(folder, ignored)) continue;
    for (const auto& inner : entries_of(folder)) {
      finder.add_base_of_virtualenv(inner, repo);
    }
  }
  return std::move(finder).result();
}

}  // namespace rook::app
