#include "description/references.h"

#include <algorithm>

#include "description/numbers.h"
#include "description/sources.h"
#include "description/texts.h"
#include "description/times.h"

namespace rook::mapper {
namespace {

using Type = openapi::Schema::Type;

constexpr Vocabulary directions =
    "to from source src target destination dest dst into parent other with origin";
constexpr Vocabulary sibling_words =
    "dependon blockedby blocker prerequisite predecessor duplicateof replyto";
constexpr Vocabulary people_words =
    "user owner assignee recipient receiver sender friend member payee payer author approver "
    "reviewer customer buyer seller holder participant collaborator follower invitee beneficiary";
constexpr std::size_t max_prose_words = 30;

// A name such as "from_account_id", taken apart.
struct Naming {
  Words words;      // "from", "account"
  std::string key;  // "id"; empty if it does not say.
};

Naming naming_of(const Field& field) {
  Naming naming{stems_of(field.name)};
  auto& words = naming.words;
  if (words.empty()) return naming;
  if (is_among(words.back(), key_words) || is_among(words.back(), "email username")) {
    naming.key = words.back();
    words.pop_back();
  } else if (words.size() == 1 && words[0].size() > 4 && words[0].ends_with("id") &&
             !is_among(words[0], "valid invalid unpaid prepaid liquid")) {
    naming = {{words[0].substr(0, words[0].size() - 2)}, "id"};
  }
  // As in `category: {id: 1}`.
  if (words.empty() && naming.key == "id") words = stems_of(field.parent);
  return naming;
}

std::optional<Reference> by_noun(const Words& words, const Catalog& catalog) {
  for (auto start = words.begin(); start != words.end(); ++start) {
    if (auto* resource = catalog.called(joined({start, words.end()}))) {
      return Reference{resource, {}, joined({words.begin(), start})};
    }
  }
  // As in "account_from".
  if (words.size() < 2 || !is_among(words.back(), directions)) return std::nullopt;
  auto* resource = catalog.called(joined({words.begin(), words.end() - 1}));
  return resource == nullptr ? std::nullopt : std::optional(Reference{resource, {}, words.back()});
}

// "app" for "application".
Resource* by_abbreviation(const std::string& word, const Catalog& catalog) {
  const auto found = catalog.by_noun.lower_bound(word);
  const bool fits = word.size() >= 3 && found != catalog.by_noun.end() &&
                    found->first.starts_with(word) && found->first.find('_') == std::string::npos;
  return fits ? found->second : nullptr;
}

Resource* in_prose(const std::string& prose, const Catalog& catalog) {
  auto words = stems_of(prose);
  words.resize(std::min(words.size(), max_prose_words));
  for (const auto& word : words) {
    if (auto* resource = catalog.called(word)) return resource;
  }
  return nullptr;
}

// What money or stock moves between, where the path does not say.
Resource* holder_of_value(const Route& route, const Catalog& catalog) {
  for (const auto& word : route.path_words) {
    auto* resource = catalog.called(word);
    if (resource != nullptr && resource != catalog.made_by(route)) return resource;
  }
  for (const auto* noun : {"account", "wallet", "card", "warehouse", "location"}) {
    if (auto* resource = catalog.called(noun)) return resource;
  }
  return catalog.people;
}

// For a name that is no resource's: "to", "assignee_id".
Resource* by_meaning(const Naming& naming, const Field& field, const Route& route,
                     Resource* subject, const Catalog& catalog) {
  const auto& prose = field.schema->description;
  const auto& word = naming.words.back();
  const bool is_id = naming.key == "id" || mentions(prose, "id identifier");
  if (has_any(naming.words, sibling_words))
    return catalog.made_by(route) != nullptr ? catalog.made_by(route) : subject;
  const bool points =
      naming.key == "id" || is_among(word, directions) || is_among(word, people_words);
  if (auto* named = is_id && points ? in_prose(prose, catalog) : nullptr) return named;
  if (is_among(word, people_words) && (is_id || naming.key != "name")) return catalog.people;
  if (is_among(word, directions)) {
    if (is_among(naming.key, "email username")) return catalog.people;

    const bool moves = is_id || has_any(route.path_words, "transfer merge move send pay payment") ||
                       has_any(route.title_words, "transfer merge move send");
    if (!moves) return nullptr;
    if (word == "parent" && catalog.made_by(route) != nullptr) return catalog.made_by(route);
    return subject != nullptr ? subject : holder_of_value(route, catalog);
  }
  return naming.key == "id" && naming.words.size() == 1 ? by_abbreviation(word, catalog) : nullptr;
}

// For a bare "code", "sku" or "id": it belongs to something that the route names.
Resource* by_key_alone(const std::string& key, const Route& route, Resource* subject,
                       const Catalog& catalog) {
  auto* made = catalog.made_by(route);
  if (is_among(key, "email username")) {
    const bool picks_someone = made == nullptr && subject != nullptr && !route.ends_in_slot;
    return picks_someone || has_any(route.path_words, "member invitation invite share")
               ? catalog.people
               : nullptr;
  }
  if (!is_among(key, "id code sku slug") || (made != nullptr && made->has_field(key))) return {};
  if (route.ends_in_slot) return key == "id" ? subject : nullptr;
  auto words = route.title_words;
  words.insert(words.begin(), route.path_words.rbegin(), route.path_words.rend());
  if (key == "code") words.insert(words.end(), {"coupon", "voucher", "promotion", "promo", "card"});
  if (key == "sku") words.insert(words.end(), {"product", "item"});
  for (const auto& word : words) {
    auto* resource = catalog.called(word);
    const bool is_candidate = resource != nullptr && resource != made && resource != subject;
    if (is_candidate && resource->has_field(key)) return resource;
  }
  return nullptr;
}

bool can_hold(const openapi::Schema& input, const openapi::Schema* key) {
  const auto is_number = [](Type type) { return type == Type::integer || type == Type::number; };
  if (key == nullptr || key->type == Type::unknown || input.type == Type::unknown) return true;
  return is_number(input.type) == is_number(key->type);
}

std::optional<std::string> field_for(const Resource& resource, const Naming& naming,
                                     const Field& field) {
  const auto& schema = concrete(*field.schema);
  if (is_among(naming.key, "id uuid uid pk")) return resource.field_named(naming.key);
  // A "customer_name" is free text, unless names are what tells customers apart.
  if (naming.key == "name" && resource.key != "name") return std::nullopt;
  if (!naming.key.empty()) {
    return resource.has_field(naming.key) ? std::optional(naming.key) : std::nullopt;
  }
  // A bare "seats" or "copies" is a number of them.
  if (is_plural(field.name) && !field.is_item && !mentions(schema.description, "id")) return {};
  // An "opening_bid" or a "late_fee" is an amount, though there are bids and fees.
  const bool is_number = schema.type == Type::integer || schema.type == Type::number;
  if (is_number && naming.words.size() > 1 && is_money({naming.words.back()})) return {};
  if (is_email(field.name, schema) && resource.has_field("email")) return "email";
  for (const auto& name : {std::string("id"), resource.key, std::string("username")}) {
    if (resource.has_field(name) && can_hold(schema, resource.schema_of(name))) return name;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Reference> reference_in(const Field& field, const Route& route, Resource* subject,
                                      const Catalog& catalog) {
  const auto& schema = concrete(*field.schema);
  if (!is_scalar(schema) || schema.type == Type::boolean || !schema.choices.empty()) return {};
  const auto naming = naming_of(field);
  const bool is_date = is_time(field.name, schema) && !has_any(naming.words, sibling_words);
  if (naming.key.empty() && (naming.words.empty() || is_date)) return {};

  auto reference = by_noun(naming.words, catalog).value_or(Reference());
  // The "message" of a new message, or of one that is updated, is its text.
  const auto* written = route.ends_in_slot ? subject : catalog.made_by(route);
  const bool is_own_content =
      naming.key != "id" && reference.qualifier.empty() && reference.resource == written;
  if (reference.resource != nullptr && is_own_content) return std::nullopt;
  if (naming.words.empty()) {
    reference.resource = by_key_alone(naming.key, route, subject, catalog);
  } else if (reference.resource == nullptr) {
    reference = {by_meaning(naming, field, route, subject, catalog), {}, joined(naming.words)};
  }
  if (reference.resource == nullptr) return std::nullopt;
  const auto key = field_for(*reference.resource, naming, field);
  if (!key) return std::nullopt;
  reference.field = *key;
  return reference;
}

bool is_named_like_an_id(const std::string& name) {
  const auto stems = stems_of(name);
  return !stems.empty() && is_among(stems.back(), "id uuid uid pk");
}

}  // namespace rook::mapper
