#include "rook/app/piles.h"

#include <algorithm>

#include "home/entries.h"
#include "rook/support/held_folder.h"
#include "rook/support/interrupt.h"
#include "rook/support/paths.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t limit_of_clones_with_work = 100;

Cleaned clean_entry(Pile pile, const PileEntry& entry, const CleaningOptions& options) {
  using Fate = Cleaned::Fate;
  const auto locks = entry.seize();
  if (!locks) return {pile, entry.path(), Fate::in_use};
  if (!options.removes_work && entry.holds_work()) return {pile, entry.path(), Fate::holds_work};
  const std::uintmax_t bytes = entry.bytes_on_disk();
  if (!options.is_dry_run && !entry.remove()) return {pile, entry.path(), Fate::stuck};
  return {pile, entry.path(), Fate::removed, bytes};
}

bool is_younger_than(const PileEntry& entry, std::chrono::days age) {
  return age.count() > 0 && entry.last_used() > fs::file_time_type::clock::now() - age;
}

}  // namespace

std::string_view to_string(Pile pile) {
  return layout_of(pile).name;
}

Descriptor hold_if_piled(const fs::path& repo, const fs::path& home) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(repo, ignored);
  for (const PileLayout& layout : pile_layouts) {
    const fs::path pile = fs::canonical(home / layout.name, ignored);
    if (layout.held_part.empty() || pile.empty() || folder == pile || !is_within(folder, pile))
      continue;
    const fs::path entry = pile / *folder.lexically_relative(pile).begin();
    fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
    const fs::path project =
        layout.is_nested ? entry / *folder.lexically_relative(entry).begin() : entry;
    return hold_folder(project / layout.held_part);
  }
  return {};
}

void trim(Pile pile, const fs::path& home) {
  const std::size_t limit = layout_of(pile).limit;
  const std::vector<PileEntry> entries = PileEntry::list(pile, home);
  if (entries.size() <= limit) return;
  std::size_t unused = 0;
  for (const PileEntry& entry : entries) {
    throw_if_interrupted();
    const auto locks = entry.seize();
    if (!locks || ++unused <= limit) continue;
    if (unused > limit_of_clones_with_work || !entry.holds_work()) entry.remove();
  }
}

std::vector<Cleaned> clean(const fs::path& home, const CleaningOptions& options) {
  std::vector<Cleaned> cleaned;
  for (const PileLayout& layout : pile_layouts) {
    if (std::error_code ignored; fs::is_symlink(home / layout.name, ignored)) {
      cleaned.push_back({layout.pile, home / layout.name, Cleaned::Fate::behind_link});
      continue;
    }
    for (const PileEntry& entry : PileEntry::list(layout.pile, home)) {
      throw_if_interrupted();
      if (is_younger_than(entry, options.min_age)) continue;
      cleaned.push_back(clean_entry(layout.pile, entry, options));
    }
  }
  return cleaned;
}

}  // namespace rook::app
