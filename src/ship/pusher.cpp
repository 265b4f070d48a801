#include "pusher.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "git_url.h"
#include "github/site.h"
#include "rook/support/files.h"

namespace rook::ship {
namespace {

namespace fs = std::filesystem;

constexpr const char* remote = "origin";

// A repository inside the checkout would run its own hooks on a push.
std::string safe_address(const git::Checkout& checkout, const std::string& url) {
  const auto parts = parse_git_url(url);
  if (parts && parts->scheme != "file") {
    return github::name_in(url) ? without_credentials(url) : url;
  }
  std::error_code ignored;
  const fs::path folder =
      fs::weakly_canonical(checkout.top() / (parts ? '/' + parts->path : url), ignored);
  for (const fs::path& own : {checkout.top(), checkout.storage()}) {
    if (!(folder / "").native().starts_with((own / "").native())) continue;
    throw Error(fmt::format("the remote {} lies inside the repository under test", folder.string()),
                "A push would run its hooks outside the sandbox. Push the branch yourself.");
  }
  return folder;
}

}  // namespace

Pusher::Scratch::Scratch() {
  std::error_code ignored;
  const fs::path parent = fs::temp_directory_path(ignored);
  std::string pattern = (parent.empty() ? "/tmp" : parent) / "rook-push-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Error(fmt::format("cannot create {}: {}", pattern, std::strerror(errno)),
                "Set TMPDIR to a folder that you can write to.");
  }
  path = pattern;
}

Pusher::Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Pusher::Pusher(const git::Checkout& checkout, const Origin& origin)
    : name_(origin.github_name), git_(scratch_.path) {
  git_.configure("remote.origin.url", safe_address(checkout, origin.push_url));
  // By default git would list the lender's branches by running there.
  git_.configure("core.alternateRefsCommand", "true");
  git_.configure("safe.bareRepository", "all");
  // The user's settings may choose an ssh key by the checkout's folder.
  for (const git::Setting& setting : checkout.settings()) {
    if (setting.name == "core.sshcommand" && !setting.from_repository) {
      git_.configure(setting.name, setting.value);
    }
  }
  git_.run({"init", "--quiet", "--bare", "--template="}, "prepare the push");
  write_file(scratch_.path / "objects/info/alternates",
             (checkout.storage() / "objects").string() + '\n');
  if (const fs::path shallow = checkout.storage() / "shallow"; fs::exists(shallow)) {
    write_file(scratch_.path / "shallow", read_file(shallow));
  }
  // With a branch to start from, a fetch brings only what is new.
  git_.run({"update-ref", "refs/heads/base", checkout.head_id()}, "prepare the push");
}

std::map<std::string, std::string> Pusher::branches(
    const std::vector<std::string>& patterns) const {
  GitProgram::Words words{"ls-remote", "--heads", remote};
  for (const std::string& pattern : patterns)
    words.push_back("refs/heads/" + pattern);
  return read_branches(git_.run(words, "list the branches of " + name_));
}

bool Pusher::holds_same_files(const std::string& branch, const std::string& commit) const {
  git_.run({"fetch", "--quiet", "--no-tags", remote, "refs/heads/" + branch},
           fmt::format("fetch {} from {}", branch, name_));
  return git_.attempt({"diff-tree", "--quiet", "FETCH_HEAD", commit}).exit_code == 0;
}

void Pusher::push(const std::string& commit, const std::string& branch) const {
  git_.run({"push", "--quiet", remote, fmt::format("{}:refs/heads/{}", commit, branch)},
           fmt::format("push {} to {}", branch, name_));
}

}  // namespace rook::ship
