#include "description/offers.h"

#include <algorithm>

#include "description/values.h"

namespace rook::mapper {
namespace {

using openapi::Property;

bool is_flag(const Property& field) {
  return field.schema->type == openapi::Schema::Type::boolean;
}

// The field of a sign-up that says what the new user may do.
std::optional<Property> role_field(const Route& route) {
  for (auto input : route.inputs()) {
    input.schema = &concrete(*input.schema);
    const auto name = snake_case(input.name);
    const bool lists_roles =
        is_among(name, "type kind user_type account_type") && !input.schema->choices.empty();
    const bool fits =
        is_flag(input) ? is_among(name, "admin is_admin is_staff") : name == "role" || lists_roles;
    if (fits) return input;
  }
  return std::nullopt;
}

std::vector<Offer> one_for_each_choice(const Property& field) {
  std::vector<Offer> offers;
  for (const auto& choice : field.schema->choices) {
    auto words = choice.is_text() ? stems_of(choice.as_text()) : Words();
    if (words.size() > 1) std::erase(words, "role");
    if (!words.empty()) offers.push_back({{joined(words)}, RoleChoice({field.name, choice})});
  }
  std::ranges::stable_sort(offers, {}, [&](const Offer& offer) {
    return std::pair(mentions(offer.names.front(), admin_words),
                     offer.choice->second != field.schema->default_value);
  });
  return offers;
}

}  // namespace

std::vector<Offer> offers_of(const Entrance& sign_up) {
  Offer ordinary{sign_up.names.empty() ? Words{"user"} : sign_up.names};
  const auto field = role_field(*sign_up.route);
  if (!field) return {ordinary};
  if (auto offers = one_for_each_choice(*field); !offers.empty()) return offers;

  if (field->required) {
    const auto usual = is_flag(*field) ? Value(false) : Value(ordinary.names.front());
    ordinary.choice = {field->name, field->schema->default_value.value_or(usual)};
  }
  const auto privileged = is_flag(*field) ? Value(true) : Value("admin");
  return {ordinary, {{"admin"}, RoleChoice({field->name, privileged})}};
}

bool takes_any_name(const Route& login) {
  const auto is_secret = [](const Property& input) {
    return mentions(input.name, "password pass secret key code token pin grant") &&
           (input.required || !mentions(input.name, "password"));
  };
  const auto inputs = login.inputs();
  return std::ranges::any_of(inputs, &Property::required) &&
         std::ranges::none_of(inputs, is_secret) && login.operation->allows_anonymous;
}

}  // namespace rook::mapper
