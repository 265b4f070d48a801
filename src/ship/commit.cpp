#include <fmt/format.h>

#include "branch_name.h"
#include "next_commands.h"
#include "rook/ship/ship.h"

namespace rook::ship {
namespace {

// Another run may take a name between the listing and the writing.
constexpr int max_attempts = 5;

bool reuse_branch(const git::Checkout& checkout, const std::string& tree, Shipment& shipment) {
  for (const std::string& branch : checkout.branches("")) {
    if (!is_named_after(branch, shipment.wanted_branch)) continue;
    if (const auto commit = checkout.find_commit(branch, tree)) {
      shipment.branch = branch;
      shipment.commit = *commit;
      shipment.notices.push_back(fmt::format("the branch {} already holds this fix", branch));
      return true;
    }
  }
  return false;
}

std::string create_branch(const git::Checkout& checkout, const std::string& wanted,
                          const std::string& commit) {
  std::vector<std::string> taken = checkout.branches("");
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    std::string name = first_free_name(wanted, taken);
    if (checkout.create_branch(name, commit)) return name;
    taken.push_back(std::move(name));
  }
  throw Error(fmt::format("cannot create the branch {}: its name is taken", wanted));
}

std::string explain_name(const Shipment& shipment) {
  const std::string& wanted = shipment.wanted_branch;
  if (shipment.branch.starts_with(wanted)) {
    return fmt::format("the branch {} holds something else and is left alone; the fix is on {}",
                       wanted, shipment.branch);
  }
  return fmt::format("git cannot keep {} beside the branch {}; the fix is on {}", wanted,
                     wanted.substr(0, wanted.find('/')), shipment.branch);
}

void make_commit(const git::Checkout& checkout, const std::string& tree, const std::string& message,
                 Shipment& shipment) {
  const git::NewCommit commit = checkout.commit_on_head(tree, message);
  shipment.commit = commit.id;
  shipment.branch = create_branch(checkout, shipment.wanted_branch, commit.id);
  if (shipment.branch != shipment.wanted_branch) shipment.notices.push_back(explain_name(shipment));
  if (!commit.has_own_identity) {
    shipment.notices.emplace_back(
        "git has no identity here, so the commit's author is rook; set user.name and user.email "
        "with `git config` to use yours");
  }
}

}  // namespace

Shipment commit_fix(const git::Checkout& checkout, const Delivery& delivery) {
  // The evidence comes from working files, which git may have checked out with CRLF.
  Delivery stored = delivery;
  for (auto& [path, file] : stored.evidence) {
    if (file) file->content = checkout.as_stored(path, std::move(file->content));
  }
  git::Changes changes = stored.fix;
  changes.insert(changes.end(), stored.evidence.begin(), stored.evidence.end());
  const std::string tree = checkout.write_tree(changes);

  Shipment shipment{.wanted_branch = delivery.branch};
  if (!reuse_branch(checkout, tree, shipment)) {
    make_commit(checkout, tree, delivery.message, shipment);
  }
  add_next_commands(checkout, stored, shipment);
  return shipment;
}

}  // namespace rook::ship
