#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/model/request.h"
#include "rook/value/value.h"

namespace rook::model {

// One request of a sequence. It is symbolic: it names entities, and never holds a server's id.
// In a scenario any part but the action may be missing.
struct Call {
  std::string action;
  std::optional<std::string> actor;  // Canonical ("admin", "customer1"); empty if anonymous.
  Named<Value> params;
  Named<std::string> refs;      // Required name -> entity or actor name.
  Named<std::string> captures;  // Type -> entity name.
  // What happened when it was run.
  std::optional<int> status;  // Empty if there was no reply.
  bool ok = false;

  bool operator==(const Call&) const = default;
};

inline constexpr std::size_t max_group_size = 4;
inline constexpr int max_offset_us = 10'000'000;
inline constexpr int max_steps_in_sequence = 10'000;

struct Step {
  enum class Kind : std::uint8_t { single, parallel, restart, retry };

  Kind kind = Kind::single;
  std::vector<Call> calls;  // One, a group's members, or none for a fault.
  // For a group: how long each member's last byte is held back. Empty means all at once.
  std::vector<int> offsets_us;

  bool is_fault() const { return kind == Kind::restart || kind == Kind::retry; }
  bool operator==(const Step&) const = default;
};

using Sequence = std::vector<Step>;

// The value of a name, or null.
template <typename Pairs>
auto* lookup(Pairs& pairs, std::string_view name) {
  for (auto& [key, value] : pairs) {
    if (key == name) return &value;
  }
  return static_cast<decltype(&pairs.front().second)>(nullptr);
}

}  // namespace rook::model
