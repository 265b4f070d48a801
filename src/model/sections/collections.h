#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sections/context.h"

namespace rook::model {

// A map whose keys are rook's own. Unknown keys are reported, and one that is a slip for a missing
// key is then read as that key, so that the slip causes no further errors.
class Fields {
 public:
  // `owner` is where a missing key is reported. Null is read as an empty map.
  Fields(Context& context, const Node& node, const Node& owner,
         const std::vector<std::string>& keys);

  // False if the node was no map.
  bool valid() const { return valid_; }
  // The entry, even if its value is null.
  const Entry* entry(std::string_view key) const;
  // The value, unless it is missing or null.
  const Node* find(std::string_view key) const;
  // As find, but reports one that is missing. `example` is a value to show in the hint.
  const Node* require(std::string_view key, std::string_view example) const;
  // The first of `keys` that has a value, or empty. A second is reported.
  std::string at_most_one(const std::vector<std::string>& keys) const;

 private:
  Context& context_;
  const Node& owner_;
  bool valid_;
  std::map<std::string, const Entry*, std::less<>> entries_;
};

// In all of these, a missing or null node is an empty collection.

// The entries of a map whose keys belong to the app, such as `headers`.
std::vector<Entry> entries_of(Context& context, const Node* node, std::string_view example);
// The entries of a map of the model's own names, less the `x-` ones.
std::vector<Entry> declarations_in(Context& context, const Node* node, std::string_view example);
std::vector<const Node*> items_of(Context& context, const Node* node);
// As items_of, but anything other than a list is a list of one.
std::vector<const Node*> one_or_many(const Node* node);

inline bool is_extension(const Entry& entry) {
  return entry.name().starts_with("x-");
}

}  // namespace rook::model
