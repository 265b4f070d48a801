#include "rook/openapi/description.h"

#include <algorithm>

namespace rook::openapi {
namespace {

// Without its query, and with `{}` for each `{id}` and `{{ expression }}`.
std::string blank_placeholders(std::string_view path) {
  std::string blanked;
  while (!path.empty() && path.front() != '?') {
    const std::string_view closing = path.starts_with("{{") ? "}}" : "}";
    const auto end = path.front() == '{' ? path.find(closing) : std::string_view::npos;
    blanked += end == std::string_view::npos ? path.substr(0, 1) : "{}";
    path.remove_prefix(end == std::string_view::npos ? 1 : end + closing.size());
  }
  return blanked;
}

std::string_view take_segment(std::string_view& path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  const auto segment = path.substr(0, path.find('/'));
  path.remove_prefix(segment.size());
  return segment;
}

// How many segments agree without a placeholder standing for a word; nothing if they do not match.
std::optional<int> likeness(std::string_view described, std::string_view asked) {
  described = described.substr(0, described.find('?'));
  int score = described.ends_with('/') == asked.ends_with('/') ? 1 : 0;
  while (!described.empty() || !asked.empty()) {
    const auto pattern = take_segment(described);
    const auto segment = take_segment(asked);
    const bool is_open = pattern.find('{') != std::string_view::npos;
    if (pattern == segment) {
      score += pattern.empty() ? 0 : 2;
    } else if (!is_open || segment.empty()) {
      return std::nullopt;
    } else if (blank_placeholders(pattern) == segment) {
      score += 2;
    }
  }
  return score;
}

}  // namespace

const Property* Schema::find(std::string_view property) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  return found == properties.end() ? nullptr : &*found;
}

const Response* Operation::success() const {
  const auto found = std::ranges::find_if(
      responses, [](const Response& response) { return response.status.starts_with('2'); });
  return found == responses.end() ? nullptr : &*found;
}

const Operation* Description::find(std::string_view method, std::string_view path) const {
  const auto asked = blank_placeholders(path);
  const Operation* best = nullptr;
  std::optional<int> best_score;
  for (const auto& operation : operations) {
    if (operation.method != method) continue;
    if (const auto score = likeness(operation.path, asked); score > best_score) {
      best = &operation;
      best_score = score;
    }
  }
  return best;
}

}  // namespace rook::openapi
