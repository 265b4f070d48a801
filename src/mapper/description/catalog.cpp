#include "description/catalog.h"

#include <algorithm>

#include "description/sources.h"

namespace rook::mapper {
namespace {

constexpr Vocabulary copying_words = "copy clone duplicate fork reissue reorder";

template <typename Key>
auto find_or_null(const std::map<std::string, Key*>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

bool may_create(const Route& route) {
  return !route.ends_in_slot && !route.only_reads() &&
         (route.is("POST") || (route.is("PUT") && route.answers("201")));
}

// Looks for sources from the surest kind to the least sure, so that the best comes first.
class Finder {
 public:
  Finder(const std::vector<const Route*>& routes, Names& names) : routes_(routes), names_(names) {
    for (const auto* route : routes)
      index(*route);
    std::ranges::stable_sort(
        slots_, {}, [](const Slot* slot) { return std::ranges::count(slot->collection, '{'); });
  }

  Catalog run(Cast& cast) {
    for (auto& role : cast.roles)
      add_role(role);
    for (const auto* slot : slots_)
      add_made_at_home(*slot);
    for (const auto* route : routes_)
      add_linked(*route);
    for (const auto* route : routes_)
      add_made_elsewhere(*route);
    for (const auto* slot : slots_)
      add_found_otherwise(*slot);
    for (const auto* route : routes_)
      add_only_listed(*route);
    if (catalog_.people == nullptr) catalog_.people = catalog_.called("user");
    return std::move(catalog_);
  }

 private:
  void index(const Route& route) {
    for (const auto& slot : route.slots) {
      if (first_slots_.emplace(slot.collection, &slot).second) slots_.push_back(&slot);
      first_slots_.emplace("noun " + noun_at(slot), &slot);
    }
    by_name_.emplace(route.line(), &route);
    by_name_.emplace(route.operation->id, &route);
    if (!route.ends_in_slot) {
      at_collection_.emplace(collection_of(route), &route);
      if (may_create(route)) index_by_products(route);
      return;
    }
    const auto& slot = route.slots.back();
    if (route.is("PUT POST")) namers_.emplace(slot.collection, &route);
    if (!route.is("GET")) return;
    pages_.emplace(slot.collection, &route);
    const auto name = noun_of_schema(record_of(route, slot.noun).schema);
    if (!name.empty()) first_slots_.emplace("noun " + name, &slot);
  }

  void index_by_products(const Route& route) {
    const auto* schema = record_of(route, noun_made_by(route)).schema;
    if (schema == nullptr) return;
    for (const auto& property : schema->properties)
      mentioning_.emplace(noun_in(property.name), &route);
  }

  static std::string noun_at(const Slot& slot) {
    const bool names_nothing = slot.noun.empty() || is_among(slot.noun, "api v1 v2 v3");
    return names_nothing ? noun_in(slot.name) : slot.noun;
  }

  void add_role(Role& role) {
    if (!role.signs_up() || role.facts.empty()) return;
    auto& resource = catalog_.resources.emplace_back(
        Resource{.type = role.draft.name, .noun = role.names.front(), .role = &role});
    for (const auto* key : {"email", "username", "id"}) {
      if (role.facts.contains(key)) resource.key = key;
    }
    for (const auto& name : role.names)
      catalog_.by_noun.emplace(name, &resource);
    if (catalog_.people != nullptr || role.routes.empty()) return;
    catalog_.people = &resource;
    catalog_.by_noun.emplace("user", &resource);
    catalog_.by_noun.emplace(noun_made_by(*role.routes.front()), &resource);
    if (const auto* slot = find_or_null(first_slots_, "noun " + resource.noun)) {
      resource.page = find_or_null(pages_, slot->collection);
    }
  }

  // A noun that is taken gets the one before it too: a book's and a series' "thumbnail".
  std::string claim_type(const std::string& noun, const Route& route) {
    if (!names_.is_taken(noun)) return names_.claim(noun);
    const auto& words = route.path_words;
    const auto own = std::ranges::find(words, noun.substr(0, noun.find('_')));
    const bool has_outer = own != words.begin() && own != words.end();
    return names_.claim(has_outer ? *std::prev(own) + "_" + noun : noun);
  }

  void add(const std::string& noun, const Slot* slot, const KeyedSource& found) {
    const auto& route = *found.source.route;
    auto& resource = catalog_.resources.emplace_back(
        Resource{.type = claim_type(noun, route), .noun = noun, .key = found.key});
    add_source(resource, found);
    add_scopes(resource);
    if (slot != nullptr) {
      resource.collection = slot->collection;
      resource.page = find_or_null(pages_, slot->collection);
      catalog_.by_collection.emplace(slot->collection, &resource);
    }
    const auto* shown = resource.page != nullptr ? record_of(*resource.page, noun).schema : nullptr;
    for (const auto& name :
         {noun, noun_of_schema(found.source.record.schema), noun_of_schema(shown), resource.type}) {
      // A schema's name must not take the place of another collection's own.
      const auto* owner = find_or_null(first_slots_, "noun " + name);
      const bool is_anothers = owner != nullptr && name != noun && noun_at(*owner) != noun;
      if (!name.empty() && !is_anothers) catalog_.by_noun.emplace(name, &resource);
    }
  }

  static void add_scopes(Resource& resource) {
    const auto& source = resource.sources.front();
    Names fields;
    fields.claim(resource.key);
    auto slots = source.route->slots;
    if (source.kind == Source::Kind::naming) slots.pop_back();
    for (const auto& slot : slots) {
      const auto name = noun_in(slot.name).empty() ? slot.noun + "_" + slot.name : slot.name;
      // The entity's reading is laid over its fields, and may use a bare noun for something else.
      const bool is_bare = noun_in(name) == noun_of(name);
      resource.scopes.push_back({slot.collection, fields.claim(is_bare ? name + "_key" : name)});
    }
  }

  void add_source(Resource& resource, const KeyedSource& found) {
    if (resource.role != nullptr || found.key != resource.key) return;
    resource.sources.push_back(found.source);
    catalog_.by_source.emplace(found.source.route, &resource);
  }

  template <typename Try>
  static std::optional<KeyedSource> first_among(
      const std::multimap<std::string, const Route*>& routes, const std::string& key, Try attempt) {
    for (auto [each, end] = routes.equal_range(key); each != end; ++each) {
      if (auto found = attempt(*each->second)) return found;
    }
    return std::nullopt;
  }

  // POST /orders, for /orders/{id}.
  void add_made_at_home(const Slot& slot) {
    const auto noun = noun_at(slot);
    const auto* known = catalog_.called(noun);
    if (noun.empty() || (known != nullptr && known->role != nullptr)) return;
    const auto* other = catalog_.called(noun_in(slot.name));
    if (other != nullptr && noun_in(slot.name) != noun && !noun.ends_with(other->noun)) return;
    const auto found = first_among(at_collection_, slot.collection, [&](const Route& route) {
      const bool makes =
          may_create(route) || (route.is("PUT") && has_any(route.title_words, "create"));
      return makes ? as_creation(route, noun, slot.name) : std::nullopt;
    });
    if (found) add(noun, &slot, *found);
  }

  void add_linked(const Route& route) {
    const auto* success = route.operation->success();
    if (success == nullptr || !may_create(route) || catalog_.by_source.contains(&route)) return;
    for (const auto& link : success->links) {
      const auto* target = find_or_null(by_name_, link.operation_id);
      if (target == nullptr || target->slots.empty()) continue;
      const auto& slot = target->slots.back();
      const auto* expression = model::lookup(link.parameters, slot.name);
      if (expression == nullptr || catalog_.in(slot) != nullptr) continue;
      if (const auto found = as_linked(route, noun_at(slot), *expression)) {
        add(noun_at(slot), &slot, *found);
      }
    }
  }

  // POST /books/{id}/loans, for /loans/{id} or for a `loan_id`.
  void add_made_elsewhere(const Route& route) {
    if (!may_create(route) || catalog_.by_source.contains(&route)) return;
    auto noun = noun_made_by(route);
    const auto named = noun_of_schema(record_of(route, noun).schema);
    const bool is_known =
        catalog_.called(named) != nullptr || first_slots_.contains("noun " + named);
    if (!named.empty() && is_known) noun = named;
    if (mentions(route.last, copying_words) && !is_plural(route.last) && !route.slots.empty() &&
        !is_known) {
      noun = noun_at(route.slots.back());
    }
    const auto* slot = find_or_null(first_slots_, "noun " + noun);
    auto* resource = catalog_.called(noun);
    if (resource == nullptr && slot != nullptr) resource = catalog_.in(*slot);
    if (noun.empty() || !makes_a_new(route, noun, resource)) return;

    if (resource != nullptr) {
      if (const auto found = as_creation(route, noun, resource->key)) add_source(*resource, *found);
    } else if (const auto found = as_creation(route, noun, slot == nullptr ? "id" : slot->name)) {
      add(slot == nullptr ? noun : noun_at(*slot), slot, *found);
    }
  }

  bool makes_a_new(const Route& route, const std::string& noun, const Resource* resource) const {
    const bool acts_on_one = std::ranges::any_of(route.slots, [&](const Slot& slot) {
      return noun_at(slot) == noun || (resource != nullptr && catalog_.in(slot) == resource);
    });
    if (acts_on_one) {
      return is_plural(route.last)
                 ? route.answers("201") && mentions(route.last, "reply child copy")
                 : route.answers("201") || mentions(route.last, copying_words);
    }
    if (record_of(route, noun).schema == nullptr && !route.slots.empty()) {
      // POST /orders/{id}/items adds an item that exists, if there is another way to make one.
      return resource == nullptr;
    }
    return route.answers("201") || noun_made_by(route) == noun || !input_named(route, noun + "_id");
  }

  void add_found_otherwise(const Slot& slot) {
    const auto noun = noun_at(slot);
    if (noun.empty() || catalog_.in(slot) != nullptr) return;
    auto found = first_among(namers_, slot.collection, as_naming);
    if (!found) found = listing_at(slot.collection, noun, slot.name);
    if (!found) {
      found = first_among(mentioning_, noun, [&](const Route& route) {
        const auto takes_one = [&](const Slot& each) { return noun_at(each) == noun; };
        return std::ranges::any_of(route.slots, takes_one) ? std::nullopt
                                                           : as_by_product(route, noun, slot.name);
      });
    }
    if (found) add(noun, &slot, *found);
  }

  std::optional<KeyedSource> listing_at(const std::string& collection, const std::string& noun,
                                        const std::string& slot) const {
    return first_among(at_collection_, collection, [&](const Route& route) {
      return route.only_reads() ? as_listing(route, noun, slot) : std::nullopt;
    });
  }

  // GET /products, for a `product_id`.
  void add_only_listed(const Route& route) {
    const auto noun = noun_made_by(route);
    if (!route.is("GET") || route.ends_in_slot || noun.empty()) return;
    if (catalog_.called(noun) != nullptr || catalog_.by_source.contains(&route)) return;
    auto found = as_listing(route, noun, noun);
    if (!found) found = as_listing(route, noun, "sku");
    if (found) add(noun, find_or_null(first_slots_, "noun " + noun), *found);
  }

  const std::vector<const Route*>& routes_;
  Names& names_;
  Catalog catalog_;
  std::vector<const Slot*> slots_;  // One for each collection, the outer ones first.
  std::map<std::string, const Slot*> first_slots_;  // By collection, and by "noun NOUN".
  std::map<std::string, const Route*> by_name_;
  std::map<std::string, const Route*> pages_;
  std::multimap<std::string, const Route*> at_collection_;
  std::multimap<std::string, const Route*> namers_;
  std::multimap<std::string, const Route*> mentioning_;  // By a noun in the reply.
};

}  // namespace

Resource* Catalog::called(const std::string& noun) const {
  return find_or_null(by_noun, noun);
}

Resource* Catalog::in(const Slot& slot) const {
  if (auto* own = find_or_null(by_collection, slot.collection)) return own;
  if (auto* named = called(noun_in(slot.name))) return named;
  if (auto* listed = called(slot.noun)) return listed;
  const bool is_person = is_among(slot.noun, "profile member follower friend") ||
                         is_among(snake_case(slot.name), "username user_name");
  return is_person ? people : nullptr;
}

Resource* Catalog::made_by(const Route& route) const {
  const auto [first, end] = by_source.equal_range(&route);
  return first == end ? nullptr : first->second;
}

Catalog find_resources(const std::vector<const Route*>& routes, Cast& cast, Names& type_names) {
  return Finder(routes, type_names).run(cast);
}

}  // namespace rook::mapper
