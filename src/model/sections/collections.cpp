#include "sections/collections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook::model {
namespace {

std::string unknown_key_hint(const Entry& entry, const std::vector<std::string>& keys) {
  const bool has_no_value = entry.value->is_null() && entry.value->text.empty();
  if (has_no_value && entry.name().find(':') != std::string::npos) {
    return "put a space after the colon";
  }
  if (has_no_value && !nearest(entry.name(), keys)) {
    return "if this is the rest of a value with a comma, put that value in quotes; " +
           suggest(entry.name(), keys);
  }
  return suggest(entry.name(), keys);
}

}  // namespace

Fields::Fields(Context& context, const Node& node, const Node& owner,
               const std::vector<std::string>& keys)
    : context_(context), owner_(owner), valid_(node.is_map() || node.is_null()) {
  if (!valid_) {
    context.report_kind(node, "a map", fmt::format("its keys are: {}", fmt::join(keys, ", ")));
    return;
  }
  for (const auto& entry : node.entries) {
    if (is_extension(entry)) continue;
    if (std::ranges::count(keys, entry.name()) != 0) {
      entries_[entry.name()] = &entry;
      continue;
    }
    context.report(*entry.key, fmt::format("unknown key '{}'", entry.name()),
                   unknown_key_hint(entry, keys));
    if (const auto meant = nearest(entry.name(), keys)) entries_.try_emplace(*meant, &entry);
  }
}

const Entry* Fields::entry(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second;
}

const Node* Fields::find(std::string_view key) const {
  const auto* found = entry(key);
  return found == nullptr || found->value->is_null() ? nullptr : found->value.get();
}

const Node* Fields::require(std::string_view key, std::string_view example) const {
  const auto* value = find(key);
  if (value != nullptr || !valid_) return value;
  const auto hint = fmt::format("for example: '{}: {}'", key, example);
  if (const auto* empty = entry(key)) {
    context_.report(*empty->key, fmt::format("'{}' has no value", key), hint);
  } else {
    context_.report(owner_, fmt::format("missing key '{}'", key), hint);
  }
  return nullptr;
}

std::string Fields::at_most_one(const std::vector<std::string>& keys) const {
  std::string first;
  for (const auto& key : keys) {
    if (find(key) == nullptr) continue;
    if (first.empty()) {
      first = key;
      continue;
    }
    context_.report(*entry(key)->key, fmt::format("'{}' cannot go with '{}'", key, first),
                    fmt::format("keep only one of: {}", fmt::join(keys, ", ")));
  }
  return first;
}

std::vector<Entry> entries_of(Context& context, const Node* node, std::string_view example) {
  if (node == nullptr || node->is_null()) return {};
  if (node->is_map()) return node->entries;
  context.report_kind(*node, "a map", fmt::format("for example: {}", example));
  return {};
}

std::vector<Entry> declarations_in(Context& context, const Node* node, std::string_view example) {
  if (node != nullptr && !node->is_null() && !node->is_map()) context.lose_declarations();
  auto entries = entries_of(context, node, example);
  std::erase_if(entries, is_extension);
  return entries;
}

std::vector<const Node*> items_of(Context& context, const Node* node) {
  if (node == nullptr || node->is_null() || node->is_list()) return one_or_many(node);
  context.report_kind(*node, "a list", "start each item with '- ', or put them in [ ]");
  return {};
}

std::vector<const Node*> one_or_many(const Node* node) {
  if (node == nullptr || node->is_null()) return {};
  if (!node->is_list()) return {node};
  std::vector<const Node*> items;
  items.reserve(node->items.size());
  for (const auto& item : node->items)
    items.push_back(item.get());
  return items;
}

}  // namespace rook::model
