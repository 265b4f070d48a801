#include "description/options.h"

#include <algorithm>

#include "description/numbers.h"
#include "description/request.h"
#include "description/sources.h"
#include "description/texts.h"
#include "description/times.h"

namespace rook::mapper {
namespace {

using Type = openapi::Schema::Type;

constexpr int max_sent = 8;
constexpr int max_texts = 3;
constexpr int max_reference_depth = 3;
// These belong to the app, or change what the request means rather than what it does.
constexpr Vocabulary unsent_words =
    "created updated modified deleted dryrun preview raw pretty debug async expand field include "
    "sort page offset cursor admin superuser staff verified token secret ordering readonly";

// As an invoice's lines.
bool lists_amounts(const openapi::Schema& schema) {
  const auto is_amount = [](const openapi::Property& property) {
    return is_quantity(stems_of(property.name));
  };
  return schema.items != nullptr &&
         std::ranges::any_of(concrete(*schema.items).properties, is_amount);
}

}  // namespace

bool Options::wants(const Field& field) {
  if (route_.only_reads()) return false;
  const auto name = snake_case(field.name);
  const auto* made = catalog_.made_by(route_);
  if (made != nullptr && name == made->key && name != "id" && field.parent.empty()) return true;
  if (is_idempotency_key(field.name, field.schema->description)) return true;
  if (identifies_the_subject(field) || mentions(name, unsent_words) || is_password(name))
    return false;

  const auto& schema = concrete(*field.schema);
  const bool is_envelope = schema.type == Type::object && field.among_optional &&
                           (is_among(name, "data attributes") || name == noun_made_by(route_));
  if (is_envelope || (field.among_optional && lists_amounts(schema))) return true;
  if (const auto* resource = referred_to_by(field, 0)) return wants_reference(field, *resource);
  if (variant_.is_minimal && !field.among_optional) return false;
  if (sent_ == max_sent || !matters(field)) return false;
  ++sent_;
  has_extras_ |= !field.among_optional && route_.is("POST");
  return true;
}

bool Options::identifies_the_subject(const Field& field) const {
  const bool is_actor = is_about_the_actor(route_) ||
                        (subject_ != nullptr && subject_->role != nullptr && route_.ends_in_slot);
  const auto name = snake_case(field.name);
  if (is_actor) {
    return is_email(name, *field.schema) || mentions(name, "username login role active enabled");
  }
  if (subject_ == nullptr || !route_.ends_in_slot || variant_.names_a_new_one) return false;
  return name == subject_->key || (subject_->key == "slug" && mentions(name, "title name"));
}

Resource* Options::referred_to_by(const Field& field, int depth) const {
  if (const auto reference = reference_in(field, route_, subject_, catalog_)) {
    return reference->resource;
  }
  const auto& schema = concrete(*field.schema);
  if (depth == max_reference_depth) return nullptr;
  if (schema.items != nullptr) {
    return referred_to_by({.name = field.name, .schema = schema.items, .is_item = true}, depth + 1);
  }
  for (const auto& property : schema.properties) {
    if (!is_scalar(*property.schema) || property.schema->read_only) continue;
    const Field member{property.name, property.schema, property.required, field.name};
    if (auto* resource = referred_to_by(member, depth + 1)) return resource;
  }
  return nullptr;
}

bool Options::wants_reference(const Field& field, const Resource& resource) {
  // Inside an optional part that is sent for its reference, or as the id of what a PUT replaces.
  if ((!field.parent.empty() && field.parent == variant_.reference) || field.name == "id")
    return true;
  // Where nothing is marked as required, it is likely to be. But the first of a kind has no parent.
  if (field.among_optional && &resource != catalog_.made_by(route_)) {
    has_extras_ = true;
    return !variant_.is_minimal;
  }
  if (field.name == variant_.reference) return true;
  if (std::ranges::count(unsent_references_, field.name) == 0) {
    unsent_references_.push_back(field.name);
  }
  return false;
}

bool Options::matters(const Field& field) {
  const auto& schema = concrete(*field.schema);
  const auto stems = stems_of(field.name);
  if (!is_scalar(schema) || is_named_like_an_id(field.name) || is_address(field.name, schema)) {
    return false;
  }
  // A new thing starts in the state that the app gives it.
  if (catalog_.made_by(route_) != nullptr && has_any(stems, "status state")) return false;
  if (is_time(field.name, schema)) return has_any(stems, "start end due expire from until date");
  const bool is_text = schema.type == Type::string || schema.type == Type::unknown;
  if (!is_text || !schema.choices.empty() || is_quantity(stems)) return true;
  return field.among_optional && ++texts_ <= max_texts;
}

}  // namespace rook::mapper
