#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "commands.h"
#include "failures.h"
#include "rook/app/piles.h"
#include "rook/app/workspace.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

using Fate = app::Cleaned::Fate;

std::string describe_bytes(std::uintmax_t bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  constexpr double step = 1000;
  double amount = static_cast<double>(bytes) / step;
  std::size_t unit = 0;
  for (; amount >= step && unit + 1 < units.size(); ++unit) {
    amount /= step;
  }
  return fmt::format("{:.1f} {}", amount, units.at(unit));
}

struct Freed {
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
};

std::string describe_freed(const std::vector<app::Cleaned>& cleaned,
                           const std::filesystem::path& home, bool is_dry_run) {
  std::map<app::Pile, Freed> piles;
  std::uintmax_t total = 0;
  for (const app::Cleaned& each : cleaned) {
    if (each.fate != Fate::removed) continue;
    ++piles[each.pile].count;
    piles[each.pile].bytes += each.bytes;
    total += each.bytes;
  }
  if (piles.empty()) return fmt::format("There is nothing to remove in {}.\n", home.string());

  std::string text = fmt::format("{} {} in {}:\n", is_dry_run ? "Would free" : "Freed",
                                 describe_bytes(total), home.string());
  for (const auto& [pile, freed] : piles) {
    text += fmt::format("  {:<12}{:>5}{:>11}\n", to_string(pile), with_thousands(freed.count),
                        describe_bytes(freed.bytes));
  }
  return text;
}

std::string_view why_kept(Fate fate) {
  switch (fate) {
    case Fate::in_use:
      return "a run is using it";
    case Fate::holds_work:
      return "it has findings, branches or changes that its remote lacks; --all removes it";
    case Fate::behind_link:
      return "it is a link, which rook clean does not follow";
    default:
      return "not all of it could be removed; see who owns what is left";
  }
}

int clean_home(const app::CleaningOptions& options) {
  const std::filesystem::path home = app::rook_home();
  const std::vector<app::Cleaned> cleaned = app::clean(home, options);
  std::string text = describe_freed(cleaned, home, options.is_dry_run);
  for (const app::Cleaned& each : cleaned) {
    if (each.fate == Fate::removed) continue;
    text += fmt::format("Kept {}: {}.\n", each.path.string(), why_kept(each.fate));
  }
  print(printable(text));
  return std::ranges::count(cleaned, Fate::stuck, &app::Cleaned::fate) > 0 ? not_done : 0;
}

}  // namespace

Command clean_command(Arguments& /*arguments*/) {
  const auto options = std::make_shared<app::CleaningOptions>();
  const auto set_age = [options](const std::string& text) {
    options->min_age = std::chrono::days(parse_integer("--older-than", text, 0, 10'000));
  };
  return {.name = "clean",
          .summary = "Remove the workspaces and all else that earlier runs left in ~/.rook",
          .footer =
              "It spares what a run is using, your settings and sign-in, the server's database, "
              "and your repos.\n\n"
              "Example:\n  rook clean --older-than 7 --dry-run",
          .options = {flag("--dry-run", "Say what it would free, and remove nothing",
                           options->is_dry_run),
                      {"--older-than", "DAYS", "Only what has not been used for so long", set_age},
                      flag("--all", "Also clones with findings, branches or changes of their own",
                           options->removes_work)},
          .run = [options] { return clean_home(*options); }};
}

}  // namespace rook::cli
