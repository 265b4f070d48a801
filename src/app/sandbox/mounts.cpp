#include "mounts.h"

#include <algorithm>

#include "rook/support/paths.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

const Mount* innermost_around(const std::vector<Mount>& parents_first, const fs::path& path) {
  const auto found = std::find_if(parents_first.rbegin(), parents_first.rend(),
                                  [&](const Mount& each) { return is_within(path, each.target); });
  return found == parents_first.rend() ? nullptr : &*found;
}

bool has_effect(const Mount& mount, const Mount* outer) {
  const bool is_seen = outer != nullptr && outer->kind == Kind::shown;
  switch (mount.kind) {
    case Kind::shown:
    case Kind::link:
      return !is_seen;
    case Kind::replaced:
      return is_seen;
    case Kind::hidden:
      return is_seen || (outer != nullptr && outer->kind == Kind::writable &&
                         mount.target.parent_path() == outer->target);
    default:
      return true;
  }
}

}  // namespace

void MountTable::add(Mount mount) {
  const auto target = mount.target;
  mounts_.insert_or_assign(target, std::move(mount));
}

void MountTable::show(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return;
  fs::path reached;
  for (auto part = path.begin(); part != path.end(); ++part) {
    if (part->empty() || *part == ".") continue;
    reached = *part == ".." ? reached.parent_path() : reached / *part;
    const auto destination = fs::read_symlink(reached, error);
    if (error) continue;
    add({Kind::link, reached, destination});
    auto rest = reached.parent_path() / destination;
    std::for_each(++part, path.end(), [&](const fs::path& name) { rest /= name; });
    return show(rest);
  }
  add({Kind::shown, reached, reached});
}

void MountTable::withdraw(const fs::path& folder) {
  std::erase_if(mounts_, [&](const auto& entry) { return is_within(entry.first, folder); });
}

std::vector<Mount> MountTable::arrange() const {
  std::vector<Mount> arranged;
  for (const auto& [target, mount] : mounts_) {
    const Mount* outer = innermost_around(arranged, target);
    if (!has_effect(mount, outer)) continue;
    if (outer != nullptr && outer->kind == Kind::writable) {
      const auto first_name = *target.lexically_relative(outer->target).begin();
      if (const auto first = outer->target / first_name; first != target) {
        // A mount point cannot be renamed or removed.
        arranged.push_back({Kind::hidden, first, {}});
      } else if (mount.kind == Kind::link) {
        // It outlasts one sandbox, and the next would refuse to make it again.
        std::error_code exists_already;
        fs::create_symlink(mount.source, outer->source / first_name, exists_already);
        continue;
      }
    }
    arranged.push_back(mount);
  }
  return arranged;
}

}  // namespace rook::app
