#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "description/cast.h"
#include "description/resource.h"

namespace rook::mapper {

// The things that an app keeps, and the requests that give them.
struct Catalog {
  std::deque<Resource> resources;
  std::map<std::string, Resource*> by_collection;
  std::map<std::string, Resource*> by_noun;  // Also by the names of their schemas.
  std::multimap<const Route*, Resource*> by_source;
  Resource* people = nullptr;  // What words such as "owner" and "recipient" point to.

  Resource* called(const std::string& noun) const;
  // The one whose key the slot takes.
  Resource* in(const Slot& slot) const;
  // The first that the route makes.
  Resource* made_by(const Route& route) const;
};

// `routes` are those that are safe to send.
Catalog find_resources(const std::vector<const Route*>& routes, Cast& cast, Names& type_names);

}  // namespace rook::mapper
