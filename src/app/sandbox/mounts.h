#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace rook::app {

// One part of the file system that a sandbox sees.
struct Mount {
  enum class Kind : std::uint8_t {
    shown,     // The host's `target`, read-only.
    link,      // A symbolic link to `source`.
    hidden,    // An empty folder, in place of one that would be seen.
    replaced,  // The host's `source`, read-only, in place of a file that would be seen.
    provided,  // The host's `source`, read-only.
    writable,  // The host's `source`.
  };

  Kind kind;
  std::filesystem::path target;
  std::filesystem::path source;
};

// Collects mounts in any order. Of two with one target, the later counts.
class MountTable {
 public:
  void add(Mount mount);
  // Shows what a path names, and each link on the way there. Nothing happens if it is missing.
  void show(const std::filesystem::path& path);
  // Forgets what is shown of the host at or under `folder`.
  void withdraw(const std::filesystem::path& folder);

  // The mounts that have an effect, parents first. No mount point is reached through a folder that
  // the app could swap for a link, which would steer the making of the next sandbox.
  std::vector<Mount> arrange() const;

 private:
  std::map<std::filesystem::path, Mount> mounts_;
};

}  // namespace rook::app
