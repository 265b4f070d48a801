#include "virtualenv.h"

#include <algorithm>
#include <cctype>

#include "folders.h"
#include "rook/support/files.h"
#include "sandbox/user_files.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

bool is_plain_in_path(unsigned char symbol) {
  return std::isalnum(symbol) != 0 || symbol >= 0x80 ||
         std::string_view("/._-+@").find(static_cast<char>(symbol)) != std::string_view::npos;
}

// Leaves a longer path that only holds the repo's, such as that of a neighbour named `repo-2`.
std::string with_moved_repo(std::string_view text, const std::string& repo,
                            const std::string& copy) {
  std::string moved;
  std::size_t done = 0;
  for (auto at = text.find(repo); at != std::string_view::npos; at = text.find(repo, at + 1)) {
    const std::size_t end = at + repo.size();
    const bool starts_path = at == 0 || !is_plain_in_path(text[at - 1]);
    const bool ends_name = end == text.size() || text[end] == '/' || !is_plain_in_path(text[end]);
    if (at < done || !starts_path || !ends_name) continue;
    moved.append(text.substr(done, at - done)).append(copy);
    done = end;
  }
  return moved.append(text.substr(done));
}

bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) && fs::canonical(path, ignored) == path;
}

std::vector<fs::path> files_that_name_the_repo(const fs::path& virtualenv) {
  std::vector<fs::path> files;
  if (is_real_folder(virtualenv / "bin")) files = entries_of(virtualenv / "bin");
  if (!is_real_folder(virtualenv / "lib")) return files;
  for (const fs::path& python : entries_of(virtualenv / "lib")) {
    if (!is_real_folder(python / "site-packages")) continue;
    for (const fs::path& file : entries_of(python / "site-packages")) {
      if (file.extension() == ".pth" || file.filename().string().starts_with("__editable__")) {
        files.push_back(file);
      }
    }
  }
  return files;
}

}  // namespace

void move_virtualenv(const fs::path& folder, const fs::path& repo, const fs::path& copy) {
  constexpr std::size_t largest_script = 1 << 20;
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(folder / "pyvenv.cfg", ignored))) return;
  // A script's first line has no way to quote a path.
  if (!std::ranges::all_of(copy.native(), is_plain_in_path)) return;

  for (const fs::path& file : files_that_name_the_repo(folder)) {
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (!fs::is_regular_file(status) || fs::file_size(file, ignored) > largest_script) continue;
    const std::string text = read_file(file);
    const std::string moved = with_moved_repo(text, repo, copy);
    if (moved == text || text.find('\0') != std::string::npos) continue;
    const bool is_executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    write_beneath(copy, file.lexically_relative(copy), moved, is_executable);
  }
}

Environment with_moved_paths(Environment environment, const fs::path& repo, const fs::path& copy) {
  for (const char* name : {"PATH", "PYTHONPATH", "VIRTUAL_ENV"}) {
    const auto found = environment.find(name);
    if (found != environment.end()) found->second = with_moved_repo(found->second, repo, copy);
  }
  return environment;
}

}  // namespace rook::app
