#include "runs/roots.h"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "rook/model/load.h"
#include "wire/refusal.h"

namespace rook::server {
namespace {

namespace fs = std::filesystem;

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Empty unless it is a folder.
fs::path canonical_folder(const fs::path& path) {
  std::error_code error;
  fs::path folder = fs::canonical(path, error);
  return fs::is_directory(folder, error) ? folder : fs::path();
}

bool looks_like_a_project(const fs::path& folder) {
  constexpr std::array signs{".git",    "package.json", "pyproject.toml", "requirements.txt",
                             "go.mod",  "Cargo.toml",   "Gemfile",        "composer.json",
                             "pom.xml", "build.gradle", "openapi.json",   "openapi.yaml"};
  std::error_code error;
  return std::ranges::any_of(signs, [&](auto sign) { return fs::exists(folder / sign, error); });
}

std::vector<fs::path> plain_subfolders(const fs::path& folder) {
  std::vector<fs::path> subfolders;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") continue;
    if (fs::is_directory(entry->symlink_status(error))) subfolders.push_back(entry->path());
  }
  return subfolders;
}

}  // namespace

bool has_model(const fs::path& repo) {
  return model::find_model_in(repo).has_value();
}

Roots::Roots(const std::vector<fs::path>& folders, const fs::path& home)
    : home_(fs::weakly_canonical(home)) {
  for (const fs::path& folder : folders) {
    folders_.push_back(canonical_folder(folder));
    if (folders_.back().empty()) throw Error("--root " + folder.string() + " is not a folder");
  }
}

bool Roots::holds(const fs::path& canonical) const {
  return !lies_in(canonical, home_) &&
         std::ranges::any_of(folders_, [&](const auto& root) { return lies_in(canonical, root); });
}

fs::path Roots::resolve(const std::string& repo) const {
  if (repo.empty() || repo.find('\0') != std::string::npos) {
    throw Refusal(400, "'repo' must be the path of a folder");
  }
  for (const fs::path& root : folders_) {
    fs::path folder = canonical_folder(root / repo);
    if (!folder.empty() && holds(folder)) return folder;
  }
  // It does not tell a folder outside the roots from one that is not there.
  throw Refusal(403, "the repo is no folder under this server's roots",
                "A served run reads the server's own disk, under the folders that its operator "
                "gave with `rook serve --root DIR`.");
}

std::vector<fs::path> Roots::find_repos() const {
  constexpr int deepest = 3;
  constexpr int most_visits = 2000;
  struct Place {
    fs::path folder;
    int depth = 0;
    bool is_in_a_repo = false;
  };
  std::deque<Place> places;
  for (const fs::path& root : folders_) {
    places.push_back({root});
  }
  std::set<fs::path> repos;
  for (int visits = 0; visits < most_visits && !places.empty(); ++visits) {
    const Place place = places.front();
    places.pop_front();
    if (!holds(place.folder)) continue;
    const bool is_repo =
        has_model(place.folder) || (!place.is_in_a_repo && looks_like_a_project(place.folder));
    if (is_repo) repos.insert(place.folder);
    if (place.depth == deepest) continue;
    for (const fs::path& subfolder : plain_subfolders(place.folder)) {
      places.push_back({subfolder, place.depth + 1, place.is_in_a_repo || is_repo});
    }
  }
  return {repos.begin(), repos.end()};
}

}  // namespace rook::server
