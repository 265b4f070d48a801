#pragma once

#include <map>
#include <string>
#include <vector>

#include "description/replies.h"

namespace rook::mapper {

using RoutesBy = std::multimap<std::string, const Route*>;

// Routes and slots by what they are looked up by, so that no step scans them all.
struct RouteIndex {
  explicit RouteIndex(const std::vector<const Route*>& routes);

  // What a record is, by its schema's name or by the page that shows the same properties. Empty
  // if no collection is of such things.
  std::string noun_of_record(const Record& record) const;

  std::vector<const Slot*> slots;  // One for each collection, the outer ones first.
  std::map<std::string, const Slot*> slot_by_noun;  // Also by the name of its page's schema.
  std::map<std::string, const Route*> by_name;      // By its id, and by "GET /path".
  std::map<std::string, const Route*> pages;        // The GET of one, by collection.
  std::map<std::string, std::string> noun_by_properties;
  RoutesBy at_collection;
  RoutesBy listing_pages;  // The GET of one, by the noun of each list that it shows.
  RoutesBy namers;         // A PUT or POST at one, by collection.
  RoutesBy mentioning;     // A POST, by each noun in its reply and its summary.
};

bool may_create(const Route& route);
// Of what the slot picks.
std::string noun_at(const Slot& slot);

template <typename Item>
Item* find_or_null(const std::map<std::string, Item*>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

}  // namespace rook::mapper
