#include <fmt/format.h>

#include "branch_name.h"
#include "github/api.h"
#include "pusher.h"
#include "rook/ship/ship.h"
#include "rook/support/environment.h"
#include "rook/support/text.h"

namespace rook::ship {
namespace {

// The names that HEAD's branch may have on the remote, the likeliest first.
std::vector<std::string> possible_bases(const git::Checkout& checkout) {
  constexpr std::string_view heads = "refs/heads/";
  const std::string branch = checkout.current_branch();
  std::vector<std::string> names;
  if (!branch.empty()) {
    names.push_back(branch);
    const std::string upstream = checkout.setting(fmt::format("branch.{}.merge", branch));
    if (upstream.starts_with(heads)) names.push_back(upstream.substr(heads.size()));
    return names;
  }
  // A workflow's checkout may be detached.
  for (const char* variable : {"GITHUB_HEAD_REF", "GITHUB_REF_NAME"}) {
    if (const std::string name = variable_or(variable); !name.empty()) names.push_back(name);
  }
  return names;
}

class Publication {
 public:
  Publication(const git::Checkout& checkout, const Origin& origin, Shipment& shipment)
      : checkout_(checkout),
        origin_(origin),
        shipment_(shipment),
        api_(origin.github_name),
        pusher_(checkout, origin),
        bases_(possible_bases(checkout)) {
    const std::string& wanted = shipment.wanted_branch;
    std::vector<std::string> patterns = bases_;
    patterns.insert(patterns.end(), {wanted + '*', without_slashes(wanted) + '*',
                                     wanted.substr(0, wanted.find('/'))});
    remote_branches_ = pusher_.branches(patterns);
  }

  // One finding gets one pull request, though an agent may word its fix anew in each run.
  bool find_open() {
    for (const std::string& branch : earlier_branches()) {
      const auto address = api_.find_pull_request(branch);
      if (!address) continue;
      shipment_.pull_request_url = *address;
      shipment_.found_pull_request = true;
      if (!holds_this_fix(branch)) {
        shipment_.notices.push_back(fmt::format(
            "the open pull request's files differ from this run's, which stay on the local branch "
            "{}; to replace it, close it and run again",
            shipment_.branch));
      }
      return true;
    }
    return false;
  }

  void open(const PullRequest& text) {
    const std::string base = choose_base();
    const std::string branch = publish_branch();
    try {
      auto address = api_.create_pull_request(text, branch, base);
      shipment_.found_pull_request = !address;
      if (!address) address = api_.find_pull_request(branch);
      if (!address) throw Error("GitHub says that the pull request exists, but does not list it");
      shipment_.pull_request_url = *address;
    } catch (const Error& error) {
      throw Error(
          error.what(),
          fmt::format("{}{}The branch {} is pushed to {}; you can open the pull request there.",
                      error.hint(), error.hint().empty() ? "" : "\n", branch, origin_.github_name));
    }
    note_unpushed_commits(base);
  }

 private:
  std::vector<std::string> earlier_branches() const {
    std::vector<std::string> names;
    for (const auto& [name, commit] : remote_branches_) {
      if (is_named_after(name, shipment_.wanted_branch)) names.push_back(name);
    }
    return names;
  }

  // A run in another clone makes the same files, but a commit of another time.
  bool holds_this_fix(const std::string& branch) const {
    return remote_branches_.at(branch) == shipment_.commit ||
           pusher_.holds_same_files(branch, shipment_.commit);
  }

  std::string choose_base() const {
    for (const std::string& name : bases_) {
      if (remote_branches_.contains(name)) return name;
    }
    return api_.default_branch();
  }

  // Gives the branch's name on the remote.
  std::string publish_branch() {
    for (const std::string& branch : earlier_branches()) {
      if (holds_this_fix(branch)) return branch;
    }
    std::vector<std::string> taken;
    for (const auto& [name, commit] : remote_branches_)
      taken.push_back(name);
    std::string branch = is_blocked(shipment_.branch, taken)
                             ? first_free_name(shipment_.wanted_branch, taken)
                             : shipment_.branch;
    pusher_.push(shipment_.commit, branch);
    if (branch != shipment_.branch) {
      shipment_.notices.push_back(fmt::format("the name {} is not free on {}; it is pushed as {}",
                                              shipment_.branch, origin_.github_name, branch));
    }
    return branch;
  }

  void note_unpushed_commits(const std::string& base) {
    const auto tip = remote_branches_.find(base);
    auto ahead =
        tip != remote_branches_.end() ? checkout_.commits_ahead_of(tip->second) : std::nullopt;
    if (!ahead) {
      ahead = checkout_.commits_ahead_of(fmt::format("refs/remotes/{}/{}", origin_.remote, base));
    }
    if (ahead.value_or(0) == 0) return;
    shipment_.notices.push_back(
        fmt::format("the pull request also holds {} of this checkout that {} lacks",
                    counted(*ahead, "commit"), base));
  }

  const git::Checkout& checkout_;
  const Origin& origin_;
  Shipment& shipment_;
  github::Api api_;
  Pusher pusher_;
  std::vector<std::string> bases_;
  std::map<std::string, std::string> remote_branches_;
};

}  // namespace

void open_pull_request(const git::Checkout& checkout, const PullRequest& text, Shipment& shipment) {
  const auto origin = find_origin(checkout);
  if (!origin) {
    throw Error(
        "cannot open a pull request: no remote of this repository is on GitHub",
        "For GitHub Enterprise, set GITHUB_SERVER_URL. Elsewhere, push the branch yourself.");
  }
  Publication publication(checkout, *origin, shipment);
  if (!publication.find_open()) publication.open(text);
}

}  // namespace rook::ship
