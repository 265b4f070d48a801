#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "clone.h"
#include "git_url.h"
#include "github/site.h"
#include "rook/ship/ship.h"
#include "rook/support/descriptor.h"
#include "rook/support/hash.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::ship {
namespace {

namespace fs = std::filesystem;

bool is_here(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

GitUrl parse_fetchable(const std::string& url) {
  static constexpr std::array schemes{"https", "http", "ssh", "git", "file"};
  const auto parts = parse_git_url(url);
  if (!parts || std::ranges::count(schemes, parts->scheme) == 0 || parts->path.empty() ||
      url.starts_with('-') || url.find_first_of("\r\n") != std::string::npos) {
    throw Error(fmt::format("cannot fetch '{}': it is no address of a git repository",
                            printable(without_credentials(url))),
                "Give a folder, OWNER/REPO, or an https://, ssh:// or file:// URL. For an app that "
                "is already running, see --base-url.");
  }
  return *parts;
}

// One folder for all the spellings of an address. The inner one has the repository's name, which
// becomes the app's.
fs::path clone_folder(const GitUrl& url, const fs::path& home) {
  const std::string path = without_git_ending(url.path);
  const fs::path whole = path.ends_with('/') ? fs::path(path).parent_path() : fs::path(path);
  std::string name = whole.filename();
  if (name.find_first_not_of('.') == std::string::npos) name = "repo";
  const std::uint64_t id = hash_of(url.host, url.port, whole.string());
  return fs::absolute(home) / "clones" / fmt::format("{:08x}", id >> 32) / name;
}

// Two runs must not update one clone at once.
Descriptor lock(const fs::path& folder) {
  Descriptor locked(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (::flock(locked.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    sleep_for(std::chrono::milliseconds(100));
  return locked;
}

void create_private_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) {
    throw Error(fmt::format("cannot create {}: {}", folder.string(), error.message()),
                "Set ROOK_HOME to a folder that you can write to.");
  }
}

}  // namespace

bool is_remote(const std::string& location) {
  if (is_here(location)) return false;
  if (is_owner_and_repo(location)) return !is_here(*fs::path(location).begin());
  const auto url = parse_git_url(location);
  // A mistyped folder may hold a colon too.
  return url && (location.find("://") != std::string::npos || !url->user.empty() ||
                 url->host.find('.') != std::string::npos || location.ends_with(".git"));
}

fs::path fetch(const std::string& location, const fs::path& home) {
  const std::string url =
      is_owner_and_repo(location)
          ? fmt::format("{}/{}.git", github::server_url(), without_git_ending(location))
          : location;
  fs::path folder = clone_folder(parse_fetchable(url), home);
  create_private_folder(folder.parent_path());
  const Descriptor locked = lock(folder.parent_path());
  create_private_folder(folder);
  const bool is_new = fs::is_empty(folder);
  try {
    Clone(folder, url).update();
  } catch (...) {
    std::error_code ignored;
    if (is_new) fs::remove_all(folder, ignored);
    throw;
  }
  return folder;
}

}  // namespace rook::ship
