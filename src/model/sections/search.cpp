#include <fmt/format.h>

#include <limits>

#include "sections/collections.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr int max_replays = 100'000;

std::optional<double> read_seconds(Context& context, const Node* node, bool may_be_zero) {
  const auto seconds = read_number(context, node);
  if (!seconds) return std::nullopt;
  if (seconds->sign() < (may_be_zero ? 0 : 1) || *seconds > max_seconds) {
    context.report(
        *node, fmt::format("{} is not allowed here", node->text),
        fmt::format("write a number {} 0, up to {}", may_be_zero ? "from" : "above", max_seconds));
  }
  return seconds->to_double();
}

}  // namespace

void read_search(Context& context, const Node* node) {
  if (node == nullptr) return;
  const Fields fields(
      context, *node, *node,
      {"max_steps", "sequences", "seconds", "shrink_seconds", "replays", "timeout_ms", "faults"});
  auto& search = context.model.search;
  const auto read_count = [&](std::string_view key, int high, auto& count) {
    if (const auto given = read_int(context, fields.find(key), 1, high)) count = *given;
  };
  read_count("max_steps", max_steps_in_sequence, search.max_steps);
  read_count("sequences", std::numeric_limits<int>::max(), search.sequences);
  read_count("replays", max_replays, search.replays);
  read_count("timeout_ms", max_milliseconds, search.timeout_ms);
  search.seconds = read_seconds(context, fields.find("seconds"), false).value_or(search.seconds);
  search.shrink_seconds =
      read_seconds(context, fields.find("shrink_seconds"), true).value_or(search.shrink_seconds);
  for (const auto* item : items_of(context, fields.find("faults"))) {
    const auto fault = read_word(context, item, fault_words, "fault");
    if (fault == "restart") search.restart_fault = true;
    if (fault == "retry") search.retry_fault = true;
  }
}

}  // namespace rook::model
