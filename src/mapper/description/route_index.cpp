#include "description/route_index.h"

#include <algorithm>

#include "description/sources.h"
#include "description/values.h"

namespace rook::mapper {
namespace {

// Empty where there are too few to tell one kind of record from another.
std::string properties_of(const Record& record) {
  if (record.schema == nullptr || record.schema->properties.size() < 2) return {};
  Words names;
  for (const auto& property : record.schema->properties)
    names.push_back(property.name);
  std::ranges::sort(names);
  return joined(names);
}

void add_page(RouteIndex& index, const Route& route) {
  const auto& slot = route.slots.back();
  index.pages.emplace(slot.collection, &route);
  const auto record = record_of(route, slot.noun);
  if (const auto name = noun_of_schema(record.schema); !name.empty()) {
    index.slot_by_noun.emplace(name, &slot);
  }
  if (record.schema == nullptr) return;
  for (const auto& property : record.schema->properties) {
    if (concrete(*property.schema).items != nullptr)
      index.listing_pages.emplace(noun_of(property.name), &route);
  }
  if (const auto properties = properties_of(record); !properties.empty()) {
    const auto [known, added] = index.noun_by_properties.emplace(properties, noun_at(slot));
    if (!added && known->second != noun_at(slot)) known->second.clear();
  }
}

void add_mentions(RouteIndex& index, const Route& route) {
  std::set<std::string> nouns(route.title_words.begin(), route.title_words.end());
  if (const auto* success = route.operation->success()) {
    std::string previous;
    for (const auto& word : stems_of(success->description)) {
      nouns.insert({word, joined({std::exchange(previous, word), word})});
    }
  }
  if (const auto* schema = record_of(route, noun_made_by(route)).schema) {
    for (const auto& property : schema->properties)
      nouns.insert(noun_in(property.name));
  }
  for (const auto& noun : nouns)
    index.mentioning.emplace(noun, &route);
}

}  // namespace

RouteIndex::RouteIndex(const std::vector<const Route*>& routes) {
  std::set<std::string> collections;
  for (const auto* route : routes) {
    for (const auto& slot : route->slots) {
      if (collections.insert(slot.collection).second) slots.push_back(&slot);
    }
  }
  const auto depth = [](const Slot* slot) {
    return std::pair(std::ranges::count(slot->collection, '{'),
                     std::ranges::count(slot->collection, '/'));
  };
  std::ranges::stable_sort(slots, {}, depth);
  for (const auto* slot : slots)
    slot_by_noun.emplace(noun_at(*slot), slot);

  for (const auto* route : routes) {
    by_name.emplace(route->line(), route);
    by_name.emplace(route->operation->id, route);
    if (may_create(*route)) add_mentions(*this, *route);
    if (!route->ends_in_slot) {
      at_collection.emplace(collection_of(*route), route);
    } else if (route->is("PUT POST")) {
      namers.emplace(route->slots.back().collection, route);
    } else if (route->is("GET")) {
      add_page(*this, *route);
    }
  }
}

std::string RouteIndex::noun_of_record(const Record& record) const {
  auto name = noun_of_schema(record.schema);
  if (!name.empty() && slot_by_noun.contains(name)) return name;
  const auto alike = noun_by_properties.find(properties_of(record));
  return alike == noun_by_properties.end() ? "" : alike->second;
}

bool may_create(const Route& route) {
  return !route.ends_in_slot && !route.only_reads() &&
         (route.is("POST") || (route.is("PUT") && route.answers("201")));
}

std::string noun_at(const Slot& slot) {
  const bool names_nothing = slot.noun.empty() || is_among(slot.noun, "api v1 v2 v3");
  return names_nothing ? noun_in(slot.name) : slot.noun;
}

}  // namespace rook::mapper
