#include "rook/app/workspace.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <pwd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "folders.h"
#include "rook/app/piles.h"
#include "rook/support/error.h"
#include "rook/support/held_folder.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view run_folder_name = ".rook-run";

// mkdtemp makes it private, which a copy of a repo's .env files should be.
fs::path create_root(const fs::path& workspaces) {
  const auto now = std::chrono::system_clock::now();
  const auto fraction = now - std::chrono::floor<std::chrono::seconds>(now);
  std::string root =
      workspaces / fmt::format("{:%Y%m%d-%H%M%S}-{:06}-XXXXXX",
                               fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                               fraction / std::chrono::microseconds(1));
  std::error_code error;
  fs::create_directories(workspaces, error);
  if (error || ::mkdtemp(root.data()) == nullptr) {
    throw Error(fmt::format("cannot create a workspace in {}: {}", workspaces.string(),
                            std::strerror(error ? error.value() : errno)),
                "Set ROOK_HOME to a folder that you can write to.");
  }
  return fs::canonical(workspaces) / fs::path(root).filename();
}

fs::path readable_folder(const fs::path& repo) {
  std::error_code error;
  auto folder = fs::canonical(repo, error);
  if (!error) const fs::directory_iterator listing(folder, error);
  if (error) {
    throw Error(fmt::format("cannot read the folder {}: {}", repo.string(), error.message()));
  }
  return folder;
}

}  // namespace

fs::path rook_home() {
  if (const char* home = std::getenv("ROOK_HOME"); home != nullptr && *home != '\0') {
    return fs::absolute(home);
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') {
    return fs::absolute(home) / ".rook";
  }
  if (const passwd* user = ::getpwuid(::getuid())) return fs::path(user->pw_dir) / ".rook";
  throw Error("there is no home folder for rook's workspaces", "Set ROOK_HOME or HOME.");
}

struct Workspace::State {
  fs::path root;
  fs::path repo;
  fs::path home;
  Descriptor held_root;
  Descriptor held_repo;  // It may be a clone, or an old workspace.
};

Workspace::Workspace(const fs::path& repo, const fs::path& home)
    : state_(std::make_unique<State>()) {
  const auto source = readable_folder(repo);
  state_->held_repo = hold_if_piled(source, home);
  state_->root = create_root(home / "workspaces");
  state_->repo = source;
  state_->home = fs::canonical(home);
  state_->held_root = make_held_folder(root());
  const auto workspaces = root().parent_path();
  try {
    trim(Pile::workspaces, home);
    copy_repo(
        source, root(),
        {source / "rook" / "reports", source / run_folder_name, state_->home, workspaces, root()});
    fs::create_directory(run_folder());
    // In a container it is root's but keeps this mode, and the app must get through to its data.
    fs::permissions(run_folder(), fs::perms::others_exec, fs::perm_options::add);
  } catch (...) {
    remove_tree(root());
    throw;
  }
}

// Package caches are large, and of no use afterwards.
Workspace::~Workspace() {
  remove_tree(sandbox_folder());
}

const fs::path& Workspace::root() const {
  return state_->root;
}

const fs::path& Workspace::repo() const {
  return state_->repo;
}

const fs::path& Workspace::home() const {
  return state_->home;
}

fs::path Workspace::run_folder() const {
  return root() / run_folder_name;
}

fs::path Workspace::sandbox_folder() const {
  return run_folder() / "sandbox";
}

void Workspace::write(const fs::path& relative, std::string_view content,
                      bool is_executable) const {
  write_beneath(root(), relative, content, is_executable);
}

void Workspace::link(const fs::path& relative, const fs::path& target) const {
  link_beneath(root(), relative, target);
}

void Workspace::remove(const fs::path& relative) const {
  remove_beneath(root(), relative);
}

}  // namespace rook::app
