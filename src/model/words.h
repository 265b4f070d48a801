#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace rook::model {

// How the model spells the values of an enum, in the enum's order.
using Words = std::span<const std::string_view>;

inline constexpr auto rule_kind_words =
    std::to_array<std::string_view>({"state", "step", "builtin"});
inline constexpr auto rule_status_words =
    std::to_array<std::string_view>({"approved", "proposed", "rejected"});
inline constexpr auto builtin_words = std::to_array<std::string_view>(
    {"no_server_error", "refused_changes_nothing", "serializable", "durable"});
inline constexpr auto owner_words = std::to_array<std::string_view>({"any", "self", "other"});
inline constexpr auto fault_words = std::to_array<std::string_view>({"restart", "retry"});

template <typename Enum>
std::optional<Enum> parse_word(Words words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) return std::nullopt;
  return static_cast<Enum>(found - words.begin());
}

}  // namespace rook::model
