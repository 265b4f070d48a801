#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook {
namespace {

constexpr std::size_t max_compared_length = 64;
constexpr std::size_t max_listed_choices = 16;

// Swapping two neighbours counts as one edit, since it is one slip of the fingers.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector distance(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        distance[i][j] = i + j;
        continue;
      }
      const auto replaced = distance[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      distance[i][j] = std::min({distance[i - 1][j] + 1, distance[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        distance[i][j] = std::min(distance[i][j], distance[i - 2][j - 2] + 1);
      }
    }
  }
  return distance[from.size()][to.size()];
}

std::string comparable(std::string_view word) {
  return lower_ascii(std::string(word.substr(0, max_compared_length)));
}

}  // namespace

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& choices) {
  std::optional<std::string> found;
  std::size_t best = std::max<std::size_t>(1, (word.size() + 1) / 3) + 1;
  for (const auto& choice : choices) {
    const auto distance = edit_distance(comparable(word), comparable(choice));
    if (distance < best) {
      best = distance;
      found = choice;
    }
  }
  return found;
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  if (choices.empty()) return {};
  if (const auto meant = nearest(word, choices)) return fmt::format("did you mean '{}'?", *meant);

  const auto listed = std::span(choices).first(std::min(choices.size(), max_listed_choices));
  return fmt::format("expected one of: {}{}", fmt::join(listed, ", "),
                     listed.size() < choices.size() ? ", …" : "");
}

}  // namespace rook
