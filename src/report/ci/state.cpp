#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/value/json.h"
#include "timeline.h"

namespace rook::report {
namespace {

constexpr std::size_t longest_value = 120;
constexpr std::size_t most_open_rows = 8;

// "items[0].qty" and its value.
using Leaves = Value::Map;

void add_leaves(const std::string& path, const Value& value, Leaves& leaves) {
  if (value.is_map() && (path.empty() || !value.as_map().empty())) {
    for (const auto& [name, field] : value.as_map()) {
      const bool is_in_heading = path.empty() && (name == "_name" || name == "_owner" ||
                                                  name == "_gone" || name == "_role");
      if (is_in_heading) continue;
      add_leaves(path.empty() ? name : fmt::format("{}.{}", path, name), field, leaves);
    }
  } else if (value.is_list() && !value.as_list().empty()) {
    std::size_t index = 0;
    for (const Value& item : value.as_list()) {
      add_leaves(fmt::format("{}[{}]", path, index++), item, leaves);
    }
  } else {
    leaves.emplace_back(path, value);
  }
}

// As a map, for its quick look-up.
Value leaves_of(const Value* entity) {
  Leaves leaves;
  if (entity != nullptr) add_leaves("", *entity, leaves);
  return leaves;
}

std::string show(const Value* leaf) {
  return leaf != nullptr ? shorten(to_json(*leaf), longest_value) : "absent";
}

Markup changed_row(const std::string& path, const Value* before, const Value* after) {
  return html(
      "tr.changed",
      {html("th", path), html("td", {html("del", show(before)), " → ", html("ins", show(after))})});
}

// Every change is shown, and as many other fields as there is room for.
Markup render_fields(const Value* before, const Value& after) {
  const Value earlier = leaves_of(before);
  const Value later = leaves_of(&after);
  Markup open;
  Markup folded;
  std::size_t same = 0;
  for (const auto& [path, leaf] : later.as_map()) {
    const Value* was = earlier.find(path);
    if (before != nullptr && (was == nullptr || *was != leaf)) {
      open += changed_row(path, was, &leaf);
      continue;
    }
    (++same <= most_open_rows ? open : folded) +=
        html("tr", {html("th", path), html("td", show(&leaf))});
  }
  for (const auto& [path, leaf] : earlier.as_map()) {
    if (later.find(path) == nullptr) open += changed_row(path, &leaf, nullptr);
  }
  Markup fields = html("table", open);
  if (folded.empty()) return fields;
  const std::string summary = counted(same - most_open_rows, "more field");
  return {fields, html("details", {html("summary", summary), html("table", folded)})};
}

Markup render_entity(const std::string& name, const Value* before, const Value& after) {
  Markup heading = html("b", name);
  if (const Value* owner = after.find("_owner"); owner != nullptr && owner->is_text()) {
    heading += html("span.faint", "of " + owner->as_text());
  }
  if (before == nullptr) heading += html("span.badge.accent", "new");
  if (const Value* gone = after.find("_gone"); gone != nullptr && *gone == Value(true)) {
    heading += html("span.badge.warning", "gone");
  }
  return html("div.entity", {html("p", heading), render_fields(before, after)});
}

}  // namespace

Markup render_state(const Value& before, const Value& after) {
  if (!after.is_map()) return {};
  Markup changed;
  Markup same;
  std::string same_names;
  for (const auto& [name, entity] : after.as_map()) {
    const Value* earlier = before.find(name);
    const bool is_same = earlier != nullptr && *earlier == entity;
    (is_same ? same : changed) += render_entity(name, earlier, entity);
    if (is_same) same_names += (same_names.empty() ? "" : ", ") + name;
  }
  if (same.empty()) return changed;
  return {changed, html("details", {html("summary", "Unchanged: " + same_names), same})};
}

}  // namespace rook::report
