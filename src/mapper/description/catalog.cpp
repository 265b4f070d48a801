#include "description/catalog.h"

#include <algorithm>

#include "description/references.h"
#include "description/route_index.h"
#include "description/sources.h"

namespace rook::mapper {
namespace {

constexpr Vocabulary copying_words = "copy clone duplicate fork reissue reorder";

template <typename Try>
std::optional<KeyedSource> first_among(const RoutesBy& routes, const std::string& key,
                                       Try attempt) {
  for (auto [each, end] = routes.equal_range(key); each != end; ++each) {
    if (auto found = attempt(*each->second)) return found;
  }
  return std::nullopt;
}

// Looks for sources from the surest kind to the least sure, so that the best comes first.
class Finder {
 public:
  Finder(const std::vector<const Route*>& routes, Names& names)
      : routes_(routes), index_(routes), names_(names) {}

  Catalog run(Cast& cast) {
    for (auto& role : cast.roles)
      add_role(role);
    for (const auto* slot : index_.slots)
      add_made_at_home(*slot);
    for (const auto* route : routes_)
      add_linked(*route);
    for (const auto* route : routes_)
      add_made_elsewhere(*route);
    for (const auto* slot : index_.slots)
      add_found_otherwise(*slot);
    for (const auto* route : routes_)
      add_only_listed(*route);
    if (catalog_.people == nullptr) catalog_.people = catalog_.called("user");
    return std::move(catalog_);
  }

 private:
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
    if (const auto* slot = find_or_null(index_.slot_by_noun, resource.noun)) {
      resource.page = find_or_null(index_.pages, slot->collection);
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
      resource.page = find_or_null(index_.pages, slot->collection);
      catalog_.by_collection.emplace(slot->collection, &resource);
    }
    const auto* shown = resource.page != nullptr ? record_of(*resource.page, noun).schema : nullptr;
    for (const auto& name :
         {noun, noun_of_schema(found.source.record.schema), noun_of_schema(shown), resource.type}) {
      // A schema's name must not take the place of another collection's own.
      const auto* owner = find_or_null(index_.slot_by_noun, name);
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

  // /cart/items/{sku} takes a product's key, if that is what is posted to /cart/items.
  bool takes_what_was_added(const Slot& slot) {
    for (auto [each, end] = index_.at_collection.equal_range(slot.collection); each != end;
         ++each) {
      const auto& route = *each->second;
      const auto input =
          may_create(route) ? input_named(route, snake_case(slot.name)) : std::nullopt;
      if (!input || route.path_words.size() < 2) continue;
      if (const auto reference =
              reference_in({input->name, input->schema}, route, nullptr, catalog_)) {
        return catalog_.by_collection.emplace(slot.collection, reference->resource).second;
      }
    }
    return false;
  }

  // POST /orders, for /orders/{id}.
  void add_made_at_home(const Slot& slot) {
    const auto noun = noun_at(slot);
    const auto* known = catalog_.called(noun);
    if (noun.empty() || (known != nullptr && known->role != nullptr)) return;
    const auto* other = catalog_.called(noun_in(slot.name));
    if (other != nullptr && noun_in(slot.name) != noun && !noun.ends_with(other->noun)) return;
    if (is_among(noun, "item line entry") && takes_what_was_added(slot)) return;
    const auto found = first_among(index_.at_collection, slot.collection, [&](const Route& route) {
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
      const auto* target = find_or_null(index_.by_name, link.operation_id);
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
    const auto record = record_of(route, noun);
    if (const auto shown = index_.noun_of_record(record); !shown.empty()) {
      noun = shown;
    } else if (catalog_.called(noun_of_schema(record.schema)) != nullptr) {
      noun = noun_of_schema(record.schema);
    } else if (is_among(snake_case(route.last), copying_words) && !route.slots.empty()) {
      noun = noun_at(route.slots.back());
    }
    const auto* slot = find_or_null(index_.slot_by_noun, noun);
    auto* resource = catalog_.called(noun);
    if (resource == nullptr && slot != nullptr) resource = catalog_.in(*slot);
    if (noun.empty() || !makes_a_new(route, noun, resource)) return;

    if (resource != nullptr) {
      // A key that is only in the request, as in POST /cart/coupon, is that of one that exists.
      const auto found = as_creation(route, noun, resource->key);
      if (found && !input_named(route, found->key)) add_source(*resource, *found);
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
      return resource == nullptr && (is_plural(route.last) || index_.slot_by_noun.contains(noun));
    }
    if (route.answers("201")) return true;
    return !input_named(route, noun + "_id") &&
           (resource == nullptr || is_plural(route.last) || noun_made_by(route) != noun);
  }

  void add_found_otherwise(const Slot& slot) {
    const auto noun = noun_at(slot);
    if (noun.empty() || catalog_.in(slot) != nullptr || takes_what_was_added(slot)) return;
    auto found = first_among(index_.namers, slot.collection, as_naming);
    if (!found) found = listing_at(slot.collection, noun, slot.name);
    const auto made = made_on_the_side(noun, slot.name, found.has_value());
    if (!found && !made) found = listed_by_parent(noun, slot.name);
    if (!found && !made) return;
    add(noun, &slot, found ? *found : *made);
    if (found && made) add_source(catalog_.resources.back(), *made);
  }

  // POST /checkout, for /orders/{id}.
  std::optional<KeyedSource> made_on_the_side(const std::string& noun, const std::string& slot,
                                              bool exists_otherwise) const {
    return first_among(
        index_.mentioning, noun, [&](const Route& route) -> std::optional<KeyedSource> {
          const auto takes_one = [&](const Slot& each) { return noun_at(each) == noun; };
          if (std::ranges::any_of(route.slots, takes_one)) return std::nullopt;
          // A loan's `book_id` tells of no new book.
          const auto record = record_of(route, noun);
          const bool is_of_its_own = exists_otherwise && record.scalar("id");
          if (auto found = is_of_its_own ? std::nullopt : as_by_product(route, noun, slot))
            return found;
          const bool is_new =
              route.answers("201") || (record.scalar("id") && is_none_of_its_slots(route, record));
          const bool may_be_one = is_new && index_.noun_of_record(record).empty() &&
                                  !record.scalar(noun + "_id") &&
                                  !input_named(route, noun + "_id") && !is_plural(route.last);
          return may_be_one ? as_creation(route, noun, slot) : std::nullopt;
        });
  }

  // Whether the record differs from each thing in the path, as that thing's page shows it.
  bool is_none_of_its_slots(const Route& route, const Record& record) const {
    return std::ranges::all_of(route.slots, [&](const Slot& slot) {
      const auto* page = find_or_null(index_.pages, slot.collection);
      const auto* shown = page != nullptr ? record_of(*page, slot.noun).schema : nullptr;
      const auto is_shown = [&](const auto& property) {
        return shown->find(property.name) != nullptr;
      };
      return shown != nullptr && !std::ranges::all_of(record.schema->properties, is_shown);
    });
  }

  // The `tickets` that GET /orders/{id} shows, for /tickets/{id}.
  std::optional<KeyedSource> listed_by_parent(const std::string& noun,
                                              const std::string& slot) const {
    return first_among(index_.listing_pages, noun,
                       [&](const Route& page) { return as_listing(page, noun, slot); });
  }

  std::optional<KeyedSource> listing_at(const std::string& collection, const std::string& noun,
                                        const std::string& slot) const {
    return first_among(index_.at_collection, collection, [&](const Route& route) {
      return route.only_reads() ? as_listing(route, noun, slot) : std::nullopt;
    });
  }

  // GET /products, for a `product_id`.
  void add_only_listed(const Route& route) {
    const auto noun = noun_made_by(route);
    if (!route.is("GET") || route.ends_in_slot || noun.empty()) return;
    // The items that GET /cart shows are not carts.
    const auto* body = body_of(route).schema;
    if (!is_plural(route.last) && (body == nullptr || body->items == nullptr)) return;
    if (catalog_.called(noun) != nullptr || catalog_.by_source.contains(&route)) return;
    auto found = as_listing(route, noun, noun);
    if (!found) found = as_listing(route, noun, "sku");
    if (found) add(noun, find_or_null(index_.slot_by_noun, noun), *found);
  }

  const std::vector<const Route*>& routes_;
  RouteIndex index_;
  Names& names_;
  Catalog catalog_;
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
