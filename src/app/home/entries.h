#pragma once

#include <array>
#include <optional>

#include "rook/app/piles.h"

namespace rook::app {

struct PileLayout {
  Pile pile;
  std::string_view name;
  // Of its entries' names: `9` is a digit, `#` a hex digit, `?` any byte, and one `*` any text.
  std::string_view shape;
  std::size_t limit;
  bool holds_files = false;
  bool is_nested = false;  // An entry has the project's folder in it, rather than being that.
  // The folder in the project that a run on it holds. Runs take turns by locking the folders that
  // they write to, and the project's own may be one of those.
  std::string_view held_part;
};

inline constexpr std::array<PileLayout, 5> pile_layouts{{
    {.pile = Pile::workspaces,
     .name = "workspaces",
     .shape = "99999999-999999-999999-??????",
     .limit = 10,
     .held_part = ".rook-run"},
    {.pile = Pile::clones,
     .name = "clones",
     .shape = "########",
     .limit = 10,
     .is_nested = true,
     .held_part = ".git"},
    {.pile = Pile::examples,
     .name = "examples",
     .shape = "################",
     .limit = 100,
     .is_nested = true,
     .held_part = "."},
    {.pile = Pile::transcripts,
     .name = "transcripts",
     .shape = "99999999-999999-####",
     .limit = 100},
    {.pile = Pile::patches,
     .name = "patches",
     .shape = "cx_*-########.patch",
     .limit = 100,
     .holds_files = true},
}};

const PileLayout& layout_of(Pile pile);

// One workspace, clone, example, transcript or patch.
class PileEntry {
 public:
  // The most recently used first. Links are left out.
  static std::vector<PileEntry> list(Pile pile, const std::filesystem::path& home);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::file_time_type last_used() const { return last_used_; }
  // The locks that keep runs out of it; empty if one is using it.
  std::optional<std::vector<Descriptor>> seize() const;
  // Whether it is a clone with a file, a commit, a branch or a stash that its remote lacks.
  bool holds_work() const;
  std::uintmax_t bytes_on_disk() const;
  // It must be seized. Returns whether nothing is left.
  bool remove() const;

 private:
  PileEntry(const PileLayout& layout, std::filesystem::path path);
  std::vector<std::filesystem::path> projects() const;

  const PileLayout* layout_;
  std::filesystem::path path_;
  std::filesystem::file_time_type last_used_;
};

}  // namespace rook::app
