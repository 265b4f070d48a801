#include "rook/value/value.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace rook {
namespace {

// Up to here, a scan is cheaper than building an index.
constexpr std::size_t max_scanned_keys = 32;
constexpr std::size_t weight_of_one_value = 32;

}  // namespace

struct Value::WeighedList {
  explicit WeighedList(List list) : items(std::move(list)) {
    for (const auto& item : items) {
      weight += item.weight();
    }
  }

  List items;
  std::size_t weight = 0;
};

struct Value::IndexedMap {
  explicit IndexedMap(Map map) : entries(std::move(map)) {
    if (entries.size() > max_scanned_keys) {
      index = std::make_unique<Index>(entries.size());
    }
    merge_repeated_keys();
    for (const auto& [key, value] : entries) {
      weight += key.size() + value.weight();
    }
  }

  // Looks among the first `count` entries, and gives `count` if the key is not there.
  std::size_t position_of(std::string_view key, std::size_t count) const {
    if (index) {
      const auto found = index->find(key);
      return found == index->end() ? count : found->second;
    }
    for (std::size_t position = 0; position < count; ++position) {
      if (entries[position].first == key) return position;
    }
    return count;
  }

  void merge_repeated_keys() {
    std::size_t kept = 0;
    for (auto& entry : entries) {
      const auto position = position_of(entry.first, kept);
      if (position < kept) {
        entries[position].second = std::move(entry.second);
        continue;
      }
      if (&entry != &entries[kept]) entries[kept] = std::move(entry);
      if (index) index->emplace(entries[kept].first, kept);
      ++kept;
    }
    entries.resize(kept);
  }

  using Index = std::unordered_map<std::string_view, std::size_t>;

  Map entries;
  std::unique_ptr<Index> index;  // Borrows its keys from `entries`.
  std::size_t weight = 0;
};

Value::Value(List list) : data_(std::make_shared<const WeighedList>(std::move(list))) {}

Value::Value(Map map) : data_(std::make_shared<const IndexedMap>(std::move(map))) {}

const Value::List& Value::as_list() const {
  return std::get<std::shared_ptr<const WeighedList>>(data_)->items;
}

const Value::Map& Value::as_map() const {
  return std::get<std::shared_ptr<const IndexedMap>>(data_)->entries;
}

const Value* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const auto& map = *std::get<std::shared_ptr<const IndexedMap>>(data_);
  const auto position = map.position_of(key, map.entries.size());
  return position < map.entries.size() ? &map.entries[position].second : nullptr;
}

std::size_t Value::weight() const {
  switch (kind()) {
    case Kind::number:
      return weight_of_one_value + as_number().extra_bytes();
    case Kind::text:
      return weight_of_one_value + as_text().size();
    case Kind::list:
      return weight_of_one_value + std::get<std::shared_ptr<const WeighedList>>(data_)->weight;
    case Kind::map:
      return weight_of_one_value + std::get<std::shared_ptr<const IndexedMap>>(data_)->weight;
    default:
      return weight_of_one_value;
  }
}

bool operator==(const Value& left, const Value& right) {
  // This settles scalars, and lists and maps that are shared.
  if (left.data_ == right.data_) return true;
  if (left.kind() != right.kind() || left.weight() != right.weight()) return false;
  if (left.is_list()) return left.as_list() == right.as_list();
  if (!left.is_map() || left.as_map().size() != right.as_map().size()) return false;
  return std::ranges::all_of(left.as_map(), [&](const auto& entry) {
    const Value* other = right.find(entry.first);
    return other != nullptr && *other == entry.second;
  });
}

std::string_view describe(Value::Kind kind) {
  static constexpr std::array names{"null", "a boolean", "a number", "text", "a list", "a map"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace rook
