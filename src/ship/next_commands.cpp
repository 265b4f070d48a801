// Git refuses to merge over an untracked or edited file, even one that the branch holds byte for
// byte. But it leaves a working file alone once the index has the branch's version of it.
#include "next_commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>

#include "rook/support/shell_word.h"

namespace rook::ship {
namespace {

namespace fs = std::filesystem;

constexpr const char* evidence_folder = "rook";
constexpr std::size_t short_id_digits = 7;

enum class Preparation : std::uint8_t {
  none,
  stage,  // The working file stays as it is.
  stash,  // The user's edits are merged with the fix.
};

Preparation preparation_for(const git::Checkout& checkout, const git::FileChange& change) {
  const auto committed = checkout.read_at_head(change.path);
  const auto working = checkout.read_working(change.path);
  if (change.file == committed) return Preparation::none;
  if (!working || working == committed) {
    if (!checkout.is_staged(change.path).value_or(false)) return Preparation::none;
    if (working) return Preparation::stash;
    return change.file && committed ? Preparation::stage : Preparation::none;
  }
  return working == change.file || !committed ? Preparation::stage : Preparation::stash;
}

// A leading colon would be pathspec magic.
std::string as_pathspec(const fs::path& path) {
  return shell_word(path.native().starts_with(':') ? "./" + path.string() : path.string());
}

std::vector<std::string> evidence_to_stage(const git::Checkout& checkout,
                                           const git::Changes& evidence) {
  std::vector<std::string> paths;
  bool folder_will_do = !checkout.is_staged(evidence_folder).value_or(true);
  for (const auto& [path, file] : evidence) {
    if (file == checkout.read_at_head(path)) continue;
    const bool is_there = checkout.read_working(path).has_value();
    if (is_there) paths.push_back(as_pathspec(path));
    folder_will_do = folder_will_do && is_there && *path.begin() == evidence_folder;
  }
  if (folder_will_do && !paths.empty()) return {evidence_folder};
  return paths;
}

std::string git_in(const fs::path& folder) {
  std::error_code error;
  const std::string relative = fs::relative(folder, error);
  if (relative == ".") return "git";
  return "git -C " + shell_word(error || relative.starts_with("../") ? folder.string() : relative);
}

}  // namespace

void add_next_commands(const git::Checkout& checkout, const Delivery& delivery,
                       Shipment& shipment) {
  std::vector<std::string> staged = evidence_to_stage(checkout, delivery.evidence);
  std::vector<std::string> stashed;
  for (const git::FileChange& change : delivery.fix) {
    const Preparation preparation = preparation_for(checkout, change);
    if (preparation == Preparation::stash) stashed.push_back(as_pathspec(change.path));
    if (preparation != Preparation::stage) continue;
    staged.push_back(as_pathspec(change.path));
    if (checkout.read_working(change.path) != change.file) {
      shipment.notices.push_back(
          fmt::format("your uncommitted version of {} differs from the fix's, and will stay in its "
                      "place after the merge",
                      change.path.string()));
    }
  }

  const std::string branch = shell_word(shipment.branch);
  const std::string git = git_in(checkout.folder());
  // If there turns out to be nothing to stash, an older stash of the user's must not be popped.
  const std::string stash = "before-" + shipment.commit.substr(0, short_id_digits);
  const auto add = [&](const std::string& words) {
    shipment.next_commands.push_back(fmt::format("{} {}", git, words));
  };
  add("show " + branch);
  if (!stashed.empty()) add(fmt::format("stash push -m {} -- {}", stash, fmt::join(stashed, " ")));
  if (!staged.empty()) {
    add(fmt::format("restore --staged --source={} -- {}", branch, fmt::join(staged, " ")));
  }
  add("merge --ff-only " + branch);
  if (!stashed.empty()) add(fmt::format("stash list -1 | grep -q {} && {} stash pop", stash, git));
}

}  // namespace rook::ship
