#include "description/sources.h"

#include <algorithm>
#include <sstream>

#include "description/values.h"

namespace rook::mapper {
namespace {

using Kind = Source::Kind;
using Type = openapi::Schema::Type;

constexpr Vocabulary making_words = "create new add";
constexpr auto last_of_location = "extract(response.headers.location, '([^/?#]+)/?([?#].*)?$')";

bool is_id(const std::string& field) {
  const auto words = words_of(field);
  return words.empty() || is_among(words.back(), "id uuid uid pk");
}

std::optional<std::string> key_in(const Record& record, const std::string& noun,
                                  const std::string& slot) {
  auto fields = key_candidates(slot, noun);
  // A slot that is named after the thing itself takes whatever tells one from another.
  if (!noun_in(slot).empty() && noun_in(slot) == noun_of(slot)) {
    fields.insert(fields.end(), {"slug", "key", "code", "name"});
  }
  fields.push_back(snake_case(slot));
  const auto found = std::ranges::find_if(
      fields, [&](const auto& field) { return record.scalar(field).has_value(); });
  return found == fields.end() ? std::nullopt : std::optional(*found);
}

// A name that the client chooses in the body, and then uses in paths.
std::optional<std::string> key_among_inputs(const Route& route, const std::string& noun,
                                            const std::string& slot) {
  auto fields = key_candidates(slot, noun);
  if (!is_id(slot)) fields.insert(fields.end(), {"slug", "key", "name"});
  for (const auto& field : fields) {
    const auto input = input_named(route, field);
    if (!input || (is_id(field) && (!input->required || field != "id"))) continue;
    const auto& schema = concrete(*input->schema);
    const auto* item = schema.items == nullptr ? &schema : schema.items;
    const bool is_text = item->type == Type::string || item->type == Type::unknown;
    if (is_text && item->choices.empty()) return field;
  }
  return std::nullopt;
}

// As when adding a line replies with the whole order: the new line is its last.
std::optional<KeyedSource> as_last_of_parent(const Route& route, const Record& parent,
                                             const std::string& noun, const std::string& slot) {
  const auto list = parent.member(snake_case(route.last));
  if (!list || list->schema->items == nullptr) return std::nullopt;
  const Record last{"last(" + list->expression + ")", &concrete(*list->schema->items)};
  const auto key = key_in(last, noun, slot);
  if (!key || input_named(route, *key)) return std::nullopt;
  return KeyedSource{{Kind::creation, &route, last}, *key};
}

bool replies_with_parent(const Route& route, const Record& record, const std::string& noun) {
  const auto named = noun_of_schema(record.schema);
  const auto is_parent = [&](const Slot& slot) { return slot.noun == named && named != noun; };
  const auto list = record.member(snake_case(route.last));
  return (!named.empty() && std::ranges::any_of(route.slots, is_parent)) ||
         (list && list->schema->items != nullptr && is_plural(route.last));
}

}  // namespace

std::optional<KeyedSource> as_creation(const Route& route, const std::string& noun,
                                       const std::string& slot) {
  const auto record = record_of(route, noun);
  if (replies_with_parent(route, record, noun)) return as_last_of_parent(route, record, noun, slot);
  const auto found = [&](const std::string& key, std::optional<Record> place) {
    return KeyedSource{{Kind::creation, &route, record, std::move(place)}, key};
  };
  if (const auto key = key_in(record, noun, slot)) return found(*key, std::nullopt);
  if (const auto key = key_among_inputs(route, noun, slot)) return found(*key, std::nullopt);
  if (sends_location(route)) return found("id", Record{last_of_location});
  if (record.schema != nullptr) {
    const bool is_bare_key = is_scalar(*record.schema) && record.schema->type != Type::boolean;
    return is_bare_key && route.answers("201") ? std::optional(found("id", record)) : std::nullopt;
  }
  // With no schema this is a guess, unless the slot takes what the request named.
  if (route.answers("204") || input_named(route, snake_case(slot))) return std::nullopt;
  const auto words = words_of(slot);
  const auto key = !is_id(slot) && is_among(words.back(), key_words) ? words.back() : "id";
  return found(key, Record{model::member_expression(record.expression, key)});
}

std::optional<KeyedSource> as_by_product(const Route& route, const std::string& noun,
                                         const std::string& slot) {
  if (input_named(route, noun + "_id") || input_named(route, noun)) return std::nullopt;
  for (const auto& holder : {record_of(route, noun_made_by(route)), body_of(route)}) {
    const auto nested = holder.member(noun);
    if (const auto key = nested ? key_in(*nested, noun, slot) : std::nullopt) {
      return KeyedSource{{Kind::creation, &route, *nested}, *key};
    }
    const auto id = holder.scalar(noun + "_id");
    if (id && !id->schema->nullable) return KeyedSource{{Kind::creation, &route, {}, id}, "id"};
  }
  return std::nullopt;
}

std::optional<KeyedSource> as_linked(const Route& route, const std::string& noun,
                                     const std::string& expression) {
  constexpr std::string_view from_body = "$response.body#/";
  if (!expression.starts_with(from_body)) return std::nullopt;
  Record place;
  std::string key;
  std::istringstream pointer(expression.substr(from_body.size()));
  while (std::getline(pointer, key, '/')) {
    if (key.empty() || key.find_first_not_of("0123456789") == std::string::npos) return {};
    place.expression = model::member_expression(place.expression, key);
    if (pointer.eof()) break;
  }
  if (snake_case(key).empty()) return std::nullopt;
  return KeyedSource{{Kind::creation, &route, record_of(route, noun), place}, snake_case(key)};
}

std::optional<KeyedSource> as_naming(const Route& route) {
  const auto& slot = route.slots.back();
  const bool says_so = route.answers("201") || has_any(route.title_words, "create upsert insert");
  const bool is_name = route.is("PUT") && !is_id(slot.name) && slot.schema->choices.empty();
  const bool is_text = slot.schema->type == Type::string || slot.schema->type == Type::unknown;
  if (!is_text || (!says_so && !is_name)) return std::nullopt;
  const auto words = words_of(slot.name);
  const bool is_plain = !words.empty() && is_among(words.back(), key_words);
  return KeyedSource{{Kind::naming, &route}, is_plain ? words.back() : "name"};
}

std::optional<KeyedSource> as_listing(const Route& route, const std::string& noun,
                                      const std::string& slot) {
  if (const auto list = list_of(route, noun)) {
    const auto key = key_in(*list, noun, slot);
    if (key) return KeyedSource{{Kind::listing, &route, *list}, *key};
  }
  return std::nullopt;
}

std::string noun_made_by(const Route& route) {
  auto words = words_of(route.last);
  if (words.size() > 1 && is_among(words.front(), making_words)) words.erase(words.begin());
  if (collection_of(route) == route.shape) return noun_of(joined(words));
  const auto collection = collection_of(route);
  return noun_of(collection.substr(collection.rfind('/') + 1));
}

std::string collection_of(const Route& route) {
  const auto last = snake_case(route.last);
  const bool is_verb = is_among(last, making_words) || is_among(last, "list all filter search");
  return is_verb && !route.ends_in_slot ? route.shape.substr(0, route.shape.rfind('/'))
                                        : route.shape;
}

}  // namespace rook::mapper
