#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "rook/support/descriptor.h"

// What runs leave under rook's home, and its removal. Only what bears a name of rook's making is
// ever removed, and nothing that a run holds.
namespace rook::app {

enum class Pile : std::uint8_t { workspaces, clones, examples, transcripts, patches };

// Also the name of its folder.
std::string_view to_string(Pile pile);

// If `repo` is in a workspace, a clone or an example's copy, that stays while the result lives, and
// counts as the newest of its pile.
Descriptor hold_if_piled(const std::filesystem::path& repo, const std::filesystem::path& home);

// Removes the oldest, down to the pile's limit. Whoever adds to a pile calls it. Throws
// Interrupted.
void trim(Pile pile, const std::filesystem::path& home);

struct CleaningOptions {
  bool is_dry_run = false;
  bool removes_work = false;  // Also the clones that hold what their remotes lack.
  std::chrono::days min_age{0};
};

struct Cleaned {
  enum class Fate : std::uint8_t { removed, in_use, holds_work, behind_link, stuck };

  Pile pile;
  std::filesystem::path path;
  Fate fate;
  std::uintmax_t bytes = 0;  // Of the disk that it freed.
};

// Throws Interrupted.
std::vector<Cleaned> clean(const std::filesystem::path& home, const CleaningOptions& options);

}  // namespace rook::app
