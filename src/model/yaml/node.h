#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rook::model::yaml {

struct Node;
// Shared, because an alias is the same node as its anchor.
using NodePtr = std::shared_ptr<const Node>;

struct Entry {
  NodePtr key;  // A scalar.
  NodePtr value;

  const std::string& name() const;
};

// A YAML value with its aliases and merges resolved.
struct Node {
  // A `broken` node has been reported already, so nothing more is said about it.
  enum class Kind : std::uint8_t { null, boolean, number, text, list, map, broken };

  Kind kind = Kind::null;
  std::string text;        // Of a scalar of any kind, with quotes and escapes undone.
  bool plain = false;      // A scalar with no quotes, and not a block.
  std::size_t offset = 0;  // In the file. An empty value has that of its key.
  std::vector<NodePtr> items;
  std::vector<Entry> entries;
  // As if every alias were a copy.
  std::size_t size = 1;
  std::size_t depth = 1;

  bool is_null() const { return kind == Kind::null; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }
  bool is_broken() const { return kind == Kind::broken; }
  // A scalar other than null.
  bool has_text() const {
    return kind == Kind::boolean || kind == Kind::number || kind == Kind::text;
  }

  const Node* find(std::string_view key) const {
    for (const auto& entry : entries) {
      if (entry.name() == key) return entry.value.get();
    }
    return nullptr;
  }
};

inline const std::string& Entry::name() const {
  return key->text;
}

}  // namespace rook::model::yaml
