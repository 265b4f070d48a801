#include "description/readers.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/numbers.h"
#include "description/references.h"
#include "description/request.h"
#include "description/sources.h"

namespace rook::mapper {
namespace {

using openapi::Parameter;

constexpr Vocabulary page_sizes = "limit size per_page page_size take max_results";
constexpr int largest_page = 100;

std::string reading_of(const Record& record) {
  const auto attributes = record.member("attributes");
  const bool is_json_api =
      attributes && record.schema->properties.size() <= 5 && record.member("type");
  return is_json_api ? attributes->expression : record.expression;
}

// A reading must be a map, which a file, a list or plain text is not.
bool shows_a_map(const Route& route) {
  const auto* success = route.operation->success();
  const auto* schema = body_of(route).schema;
  if (schema != nullptr) return schema->type == openapi::Schema::Type::object;
  return success == nullptr || success->media_type.empty() || success->schema != nullptr;
}

bool is_paged(const Route& route) {
  const auto pages = [](const Parameter& parameter) {
    const auto name = snake_case(parameter.name);
    return is_among(name, page_sizes) || is_among(name, "page offset cursor skip pageable");
  };
  return std::ranges::any_of(route.operation->parameters, pages) ||
         find_in_reply(route, "next next_cursor page total_pages has_more");
}

// How many of the things that it shows a rule could be about.
std::ptrdiff_t amounts_in(const Route& route) {
  const auto* schema = record_of(route, noun_of(route.last)).schema;
  const auto counts = [](const openapi::Property& property) {
    return is_quantity(stems_of(property.name)) || property.schema->items != nullptr;
  };
  return schema == nullptr ? 0 : std::ranges::count_if(schema->properties, counts);
}

class ReaderFinder {
 public:
  explicit ReaderFinder(const Api& api) : api_(api) {
    for (const auto* route : api.safe_routes) {
      if (!route->is("GET")) continue;
      if (route->ends_in_slot) {
        pages_.emplace(route->slots.back().collection, route);
        continue;
      }
      lists_.emplace(collection_of(*route), route);
      if (route->slots.empty()) top_lists_.emplace(noun_made_by(*route), route);
      if (!route->slots.empty()) parts_.emplace(route->slots.back().collection, route);
    }
  }

  std::optional<Reader> for_entity(Resource& resource) const {
    const bool is_made = resource.sources.front().kind != Source::Kind::listing;
    if (!is_made && !resource.is_required) return std::nullopt;
    if (auto reader = resource.page == nullptr ? std::nullopt : by_key(resource, *resource.page)) {
      return reader;
    }
    const auto made_at = collection_of(*resource.sources.front().route);
    const bool has_collection = api_.catalog.by_collection.contains(resource.collection) &&
                                api_.catalog.by_collection.at(resource.collection) == &resource;
    for (const auto& place : {has_collection ? resource.collection : made_at, made_at}) {
      for (auto [each, end] = lists_.equal_range(place); each != end; ++each) {
        if (auto reader = from_list(resource, *each->second)) return reader;
      }
    }
    const auto top = top_lists_.find(resource.noun);
    if (top != top_lists_.end() && api_.catalog.called(resource.noun) == &resource) {
      if (auto reader = from_list(resource, *top->second)) return reader;
    }
    if (auto reader = has_collection ? from_part(resource) : std::nullopt) return reader;
    return from_parent(resource);
  }

  // As a line among those that its order shows.
  std::optional<Reader> from_parent(Resource& resource) const {
    if (resource.scopes.empty()) return std::nullopt;
    const auto page = pages_.find(resource.scopes.back().collection);
    if (page == pages_.end()) return std::nullopt;
    // A list of some other name may hold other things with the same ids.
    const auto list = list_of(*page->second, resource.noun);
    if (!list || !noun_of(list->expression).ends_with(resource.noun)) return std::nullopt;
    return from_list(resource, *page->second);
  }

  // As /accounts/{id}/balance, where there is no /accounts/{id}.
  std::optional<Reader> from_part(Resource& resource) const {
    for (auto [each, end] = parts_.equal_range(resource.collection); each != end; ++each) {
      const auto& route = *each->second;
      if (!mentions(route.last, "balance summary status state detail info stock")) continue;
      if (auto reader = by_key(resource, route)) return reader;
    }
    return std::nullopt;
  }

  std::optional<Reader> for_role(const Role& role) const {
    const auto* route = page_of_the_actor(role);
    if (route == nullptr) {
      auto* resource = api_.catalog.called(role.names.front());
      const bool has_page =
          resource != nullptr && resource->role == &role && resource->page != nullptr;
      return has_page && may_read(role, *resource->page) ? by_key(*resource, *resource->page)
                                                         : std::nullopt;
    }
    auto reader = reader_at(role.draft.name, *route, {}, &role);
    if (!reader) return std::nullopt;
    const auto record = record_of(*route, noun_of(route->last));
    if (route != api_.cast.own_page && record.member("id")) {
      // Its id would be laid over the actor's.
      reader->draft.fields = {{snake_case(route->last), reading_of(record)}};
    } else {
      select(*reader, reading_of(record));
    }
    return reader;
  }

 private:
  static void select(Reader& reader, const std::string& expression) {
    if (expression != Record().expression) reader.draft.select = expression;
  }

  bool may_read(const Role& role, const Route& route) const {
    const auto& reserved = api_.permissions.reserved_for(route);
    return reserved.empty() || std::ranges::count(reserved, &role) != 0;
  }

  // An actor has one reader, so it is the page with the most that can go wrong: a cart or a wallet
  // rather than a bare profile.
  const Route* page_of_the_actor(const Role& role) const {
    const Route* best = nullptr;
    std::ptrdiff_t most = 0;
    for (const auto* route : api_.safe_routes) {
      if (!route->is("GET") || !route->slots.empty() || !shows_a_map(*route)) continue;
      const bool is_own = is_among(noun_of(route->last), "cart basket wallet balance") ||
                          (has_any(route->path_words, "me my") && !is_plural(route->last));
      if (route != api_.cast.own_page && (!is_own || api_.permissions.is_public(*route))) continue;
      const auto worth = amounts_in(*route) + (is_own ? 2 : 1);
      if (worth > most && may_read(role, *route)) {
        best = route;
        most = worth;
      }
    }
    return best;
  }

  // Null for the entity's owner.
  const Role* who_reads(const Resource& resource, const Route& route) const {
    if (resource.role != nullptr) return nullptr;
    const auto allowed = api_.permissions.roles_for(route);
    const auto lets_owners = [&](const Source& source) {
      const auto makers = api_.permissions.roles_for(*source.route);
      if (makers.empty()) return allowed.empty();
      return std::ranges::all_of(makers,
                                 [&](const Role* maker) { return may_read(*maker, route); });
    };
    return std::ranges::all_of(resource.sources, lets_owners) || allowed.empty() ? nullptr
                                                                                 : allowed.front();
  }

  // Empty if the request needs an id that the entity does not have.
  std::optional<Reader> reader_at(const std::string& name, const Route& route,
                                  const std::vector<std::string>& slots, const Role* role) const {
    Params params(nullptr, "unique.sequence");
    ValueMaker values(params);
    bool lacks_an_id = false;
    values.known = [&](const Field& field) -> std::optional<Value> {
      lacks_an_id |= is_named_like_an_id(field.name) && !mentions(field.name, "x");
      if (!is_among(snake_case(field.name), page_sizes)) return std::nullopt;
      return std::min(concrete(*field.schema).maximum.value_or(largest_page), Number(largest_page));
    };
    values.wants = [](const Field& field) { return is_among(snake_case(field.name), page_sizes); };
    Reader reader{{.name = name, .request = request_for(route, slots, values, api_.cast.carrier)},
                  &route};
    if (role != nullptr) add_credentials(reader.draft.request, *role);
    return lacks_an_id ? std::nullopt : std::optional(reader);
  }

  std::optional<Reader> reader_of(Resource& resource, const Route& route, bool has_key_slot) const {
    Words fields;
    for (const auto& slot : route.slots) {
      const auto* scope = resource.scope_at(slot);
      const bool is_own = has_key_slot && &slot == &route.slots.back();
      const auto field = is_own ? resource.field_named(slot.name)
                                : (scope == nullptr ? std::nullopt : std::optional(scope->field));
      if (!field) return std::nullopt;
      fields.push_back(*field);
    }
    std::vector<std::string> slots;
    for (const auto& field : fields)
      slots.push_back(template_of(model::member_expression(resource.type, field)));
    const auto* role = who_reads(resource, route);
    const auto makers = resource.role != nullptr
                            ? std::vector<const Role*>{resource.role}
                            : api_.permissions.roles_for(*resource.sources.front().route);
    auto reader = reader_at(resource.type, route, slots,
                            role != nullptr || makers.empty() ? role : makers.front());
    if (!reader) return std::nullopt;
    if (role != nullptr) reader->draft.role = role->draft.name;
    resource.used_fields.insert(fields.begin(), fields.end());
    return reader;
  }

  std::optional<Reader> by_key(Resource& resource, const Route& route) const {
    if (!shows_a_map(route)) return std::nullopt;
    auto reader = reader_of(resource, route, true);
    if (reader) select(*reader, reading_of(record_of(route, resource.noun)));
    return reader;
  }

  // An entity that slips off the first page would seem to be gone.
  bool shows_all(const Route& route, const Record& list, const Resource& resource) const {
    if (!is_paged(route) || !route.slots.empty()) return true;
    const auto makers = api_.permissions.roles_for(*resource.sources.front().route);
    const bool is_personal = list.scalar("user_id") || list.scalar("owner_id") ||
                             has_any(route.title_words, "my your own") ||
                             has_any(route.path_words, "me my");
    return is_personal && !api_.permissions.is_public(route) && !makers.empty() &&
           std::ranges::all_of(makers, &Role::signs_up);
  }

  std::optional<Reader> from_list(Resource& resource, const Route& route) const {
    auto list = list_of(route, resource.noun);
    if (!list || !shows_all(route, *list, resource)) return std::nullopt;
    const auto key = Record{"each", list->schema}.scalar(resource.key);
    // A list that needs a filter shows only some.
    const auto inputs = route.inputs();
    if (!key || std::ranges::any_of(inputs, &openapi::Property::required)) return std::nullopt;
    auto reader = reader_of(resource, route, false);
    if (!reader) return std::nullopt;
    reader->draft.select =
        fmt::format("first({}.filter(each, {} == {}) + [null])", list->expression, key->expression,
                    resource.use(resource.type, resource.key));
    return reader;
  }

  const Api& api_;
  std::map<std::string, const Route*> pages_;       // The GET of one, by collection.
  std::multimap<std::string, const Route*> lists_;  // By collection.
  std::map<std::string, const Route*> top_lists_;   // By noun.
  std::multimap<std::string, const Route*> parts_;  // By the collection of their last slot.
};

}  // namespace

std::vector<Reader> find_readers(const Api& api) {
  const ReaderFinder finder(api);
  std::vector<Reader> readers;
  for (auto& resource : api.catalog.resources) {
    auto reader = resource.role == nullptr ? finder.for_entity(resource) : std::nullopt;
    if (reader) readers.push_back(std::move(*reader));
  }
  for (const auto& role : api.cast.roles) {
    auto reader = role.signs_up() ? finder.for_role(role) : std::nullopt;
    if (reader) readers.push_back(std::move(*reader));
  }
  return readers;
}

}  // namespace rook::mapper
