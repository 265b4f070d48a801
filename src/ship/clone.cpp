#include "clone.h"

#include <fmt/format.h>

#include <algorithm>

#include "git_url.h"
#include "rook/git/checkout.h"
#include "rook/support/text.h"

namespace rook::ship {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t folder_id_digits = 12;

// From the output of `git ls-remote --symref`; empty if HEAD names no branch that exists.
std::string stated_default(const std::string& listing) {
  constexpr std::string_view lead = "ref: refs/heads/";
  const std::size_t found = listing.find(lead);
  if (found == std::string::npos) return {};
  const std::size_t start = found + lead.size();
  return listing.substr(start, listing.find('\t', start) - start);
}

// The files under rook/ that earlier runs left uncommitted, and that the remote has changed since.
struct Collisions {
  GitProgram::Words all;
  GitProgram::Words outdated;  // A fix's branch keeps these, so the remote's version may win.
};

Collisions find_collisions(const git::Checkout& checkout, const std::string& target) {
  const std::vector<std::string> branches = checkout.branches("rook");
  Collisions collisions;
  for (const git::FileChange& change : checkout.undo_uncommitted_work()) {
    if (*change.path.begin() != "rook") continue;
    const auto working = checkout.read_working(change.path);
    const auto incoming = checkout.read_at(target, change.path);
    if (!working || incoming == change.file) continue;
    collisions.all.push_back(change.path);
    const auto keeps_it = [&](const std::string& branch) {
      return checkout.read_at("refs/heads/" + branch, change.path) == working;
    };
    if (incoming && std::ranges::any_of(branches, keeps_it)) {
      collisions.outdated.push_back(change.path);
    }
  }
  return collisions;
}

GitProgram::Words followed_by(GitProgram::Words words, const GitProgram::Words& paths) {
  words.emplace_back("--");
  words.insert(words.end(), paths.begin(), paths.end());
  return words;
}

}  // namespace

Clone::Clone(fs::path folder, const std::string& url)
    : folder_(std::move(folder)), address_(without_credentials(url)), git_(folder_) {
  if (url != address_) git_.configure(fmt::format("url.{}.insteadOf", url), address_);
  git_.configure("init.defaultObjectFormat", "sha1");
  git_.configure("init.defaultRefFormat", "files");
}

void Clone::update() {
  const std::string action = "prepare a clone in " + folder_.string();
  git_.run({"init", "--quiet", "--template="}, action);
  git_.run({"config", "--", "remote.origin.url", address_}, action);
  git_.run({"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"}, action);

  const std::string branch = fetch_default_branch();
  const std::string target = "refs/remotes/origin/" + branch;
  keep_local_commits(branch, target);
  move_to(branch, target);
}

std::string Clone::fetch_default_branch() {
  const std::string action = "fetch " + printable(address_);
  const std::string listing = git_.run(
      {"ls-remote", "--symref", "origin", "HEAD", "refs/heads/main", "refs/heads/master"}, action);
  std::string branch = stated_default(listing);
  if (const auto usual = read_branches(listing); branch.empty() && !usual.empty()) {
    branch = usual.begin()->first;
  }
  if (branch.empty() || branch.starts_with('-')) {
    throw Error(fmt::format("cannot {}: it is empty, or has no default branch", action),
                "To use another branch, clone it yourself and give rook the folder.");
  }
  git_.run({"fetch", "--quiet", "--prune", "--no-recurse-submodules", "origin"}, action);
  return branch;
}

// The user may have merged or committed here, or the remote's history was rewritten.
void Clone::keep_local_commits(const std::string& branch, const std::string& target) {
  constexpr int is_not_ancestor = 1;
  const std::string local = "refs/heads/" + branch;
  if (git_.attempt({"merge-base", "--is-ancestor", local, target}).exit_code != is_not_ancestor) {
    return;
  }
  const std::string action = fmt::format("keep the commits of {} in {}", branch, folder_.string());
  const std::string id = git_.run({"rev-parse", local}, action).substr(0, folder_id_digits);
  git_.run({"branch", "--force", "--no-track", "earlier-" + id, local}, action);
}

void Clone::move_to(const std::string& branch, const std::string& target) {
  const auto checkout = git::Checkout::open(folder_);
  const Collisions collisions = checkout ? find_collisions(*checkout, target) : Collisions();
  const std::string action = fmt::format("check out {} in {}", printable(branch), folder_.string());
  // Git leaves a working file alone once the index has the new version.
  if (!collisions.all.empty()) {
    git_.run(followed_by({"reset", "--quiet", target}, collisions.all), action);
  }
  git_.run({"checkout", "--quiet", "--no-recurse-submodules", "-B", branch, target}, action);
  if (!collisions.outdated.empty()) {
    git_.run(followed_by({"checkout", "--quiet"}, collisions.outdated), action);
  }
}

}  // namespace rook::ship
