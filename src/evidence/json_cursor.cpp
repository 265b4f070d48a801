#include "rook/evidence/json_cursor.h"

#include <fmt/format.h>

#include <climits>

#include "rook/value/json.h"

namespace rook::evidence {

void JsonCursor::fail(const std::string& message, const std::string& hint,
                      const std::string& below) const {
  const std::string pointer = below.empty() ? pointer_ : pointer_ + "/" + below;
  throw SourceError(*file_, {{locate_in_json(*file_, pointer), message, hint}});
}

void JsonCursor::check_version(std::string_view what, int highest) const {
  const JsonCursor version = get("version");
  if (version.integer(1, INT_MAX) <= highest) return;
  version.fail(fmt::format("this {} has version {}, and this rook reads version {}", what,
                           to_json(version.value()), highest),
               "it was written by a newer rook; upgrade to read it");
}

void JsonCursor::expect(Value::Kind kind) const {
  if (value_.kind() == kind) return;
  fail(fmt::format("{} must be {}, not {}", name_, describe(kind), describe(value_.kind())));
}

std::optional<JsonCursor> JsonCursor::find(const std::string& key) const {
  expect(Value::Kind::map);
  const Value* found = value_.find(key);
  if (found == nullptr || found->is_null()) return std::nullopt;
  return JsonCursor(*file_, *found, pointer_ + "/" + key, "'" + key + "'");
}

JsonCursor JsonCursor::get(const std::string& key) const {
  const auto found = find(key);
  if (!found) fail(fmt::format("{} has no '{}'", name_, key), "restore the file, or add the key");
  return *found;
}

std::vector<JsonCursor> JsonCursor::items() const {
  expect(Value::Kind::list);
  std::vector<JsonCursor> items;
  for (const Value& item : value_.as_list()) {
    items.emplace_back(*file_, item, fmt::format("{}/{}", pointer_, items.size()),
                       "this item of " + name_);
  }
  return items;
}

std::vector<std::pair<std::string, JsonCursor>> JsonCursor::entries() const {
  expect(Value::Kind::map);
  std::vector<std::pair<std::string, JsonCursor>> entries;
  for (const auto& [key, value] : value_.as_map()) {
    entries.emplace_back(key, JsonCursor(*file_, value, pointer_ + "/" + key, "'" + key + "'"));
  }
  return entries;
}

const std::string& JsonCursor::text() const {
  expect(Value::Kind::text);
  return value_.as_text();
}

bool JsonCursor::boolean() const {
  expect(Value::Kind::boolean);
  return value_.as_bool();
}

std::int64_t JsonCursor::integer(std::int64_t low, std::int64_t high) const {
  expect(Value::Kind::number);
  const auto number = value_.as_number().to_int();
  if (!number || *number < low || *number > high) {
    fail(fmt::format("{} must be a whole number from {} to {}", name_, low, high));
  }
  return *number;
}

}  // namespace rook::evidence
