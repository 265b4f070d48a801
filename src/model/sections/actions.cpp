#include <fmt/format.h>

#include <array>

#include "sections/code.h"
#include "sections/naming.h"
#include "sections/request.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr auto expect_words = std::to_array<std::string_view>({"refused"});
constexpr std::int64_t max_weight = 1'000'000;

std::vector<std::string> read_roles(Context& context, const Node* node) {
  std::vector<std::string> roles;
  for (const auto* item : one_or_many(node)) {
    const auto role = read_role_name(context, item);
    if (role && std::ranges::count(roles, *role) == 0) roles.push_back(*role);
  }
  return roles;
}

std::string read_required_type(Context& context, const Node* node) {
  const auto type = read_text(context, node);
  if (type) context.required_types.push_back(node);
  return type.value_or("");
}

Requirement read_requirement(Context& context, const Entry& entry, const Place& place) {
  check_variable_name(context, *entry.key, "required name");
  if (entry.value->has_text()) {
    return {.name = entry.name(), .type = read_required_type(context, entry.value.get())};
  }
  const Fields fields(context, *entry.value, *entry.key, {"type", "owner", "where"});
  return {
      .name = entry.name(),
      .type = read_required_type(context, fields.require("type", entry.name())),
      .owner = read_enum<Requirement::Owner>(context, fields.find("owner"), owner_words, "owner")
                   .value_or(Requirement::Owner::any),
      .where = read_expression(context, fields.find("where"), place)};
}

// Entities are called `order1`, `order2` and so on, and an actor must not be.
void check_apart_from_roles(Context& context, const Node& type) {
  for (const auto& role : context.model.roles) {
    if (role.name == type.text) {
      context.report(type, fmt::format("'{}' is a role, so it cannot be captured", type.text),
                     "give the type another name");
    } else if (role.name.starts_with(type.text) &&
               role.name.find_first_not_of("0123456789", type.text.size()) == std::string::npos) {
      context.report(type,
                     fmt::format("an entity of the type '{}' and an actor of the role '{}' could "
                                 "have the same name",
                                 type.text, role.name),
                     "rename the role");
    }
  }
}

Capture read_capture(Context& context, const Entry& entry, const Place& place) {
  if (entry.value->has_text()) {
    // This is how a set-up request captures, so it is an easy slip.
    context.report(*entry.key, "an action captures an entity with fields, not a single value",
                   fmt::format("write 'capture: {{TYPE: {{{}: ...}}}}'", entry.name()));
    context.lose_declarations();
    return {.type = entry.name()};
  }
  check_type_name(context, *entry.key, "type");
  check_apart_from_roles(context, *entry.key);
  return {entry.name(), read_field_expressions(context, entry.value.get(), place)};
}

double read_weight(Context& context, const Node* node) {
  const auto weight = read_number(context, node).value_or(1);
  if (weight.sign() < 0 || weight > max_weight) {
    context.report(*node, fmt::format("{} is not allowed here", node->text),
                   fmt::format("write a number from 0 to {}", max_weight));
  }
  return weight.to_double();
}

Action read_action(Context& context, const Entry& entry) {
  check_label(context, *entry.key, "name of an action");
  if (entry.name() == "any") {
    context.report(*entry.key, "an action cannot be called 'any'",
                   "that word is a rule's scope; choose another");
  }
  const Fields fields(context, *entry.value, *entry.key,
                      request_keys({"actor", "requires", "params", "capture", "weight", "parallel",
                                    "idempotent", "expect"}));
  if (!fields.valid()) context.lose_declarations();

  context.check_count(fields.find("requires"), max_of_a_few, "required entities");
  const Place place{Place::Kind::action, context.model.actions.size()};
  Action action{.name = entry.name(), .roles = read_roles(context, fields.find("actor"))};
  for (const auto& required : declarations_in(context, fields.find("requires"), "{order: order}")) {
    const Place where{Place::Kind::where, place.owner, action.requirements.size()};
    action.requirements.push_back(read_requirement(context, required, where));
  }
  for (const auto& param :
       declarations_in(context, fields.find("params"), "{qty: {int: [1, 5]}}")) {
    action.params.push_back(read_param(context, param));
  }
  action.request = read_request(context, fields, place);
  for (const auto& capture :
       declarations_in(context, fields.find("capture"), "{order: {id: response.body.id}}")) {
    action.captures.push_back(read_capture(context, capture, place));
  }
  action.weight = read_weight(context, fields.find("weight"));
  action.parallel = read_bool(context, fields.find("parallel")).value_or(true);
  action.idempotent = read_bool(context, fields.find("idempotent")).value_or(false);
  action.expect_refused =
      read_word(context, fields.find("expect"), expect_words, "expectation").has_value();
  return action;
}

}  // namespace

void read_actions(Context& context, const Node* node) {
  const auto entries = declarations_in(context, node, "{list_products: {request: GET /products}}");
  if (entries.empty()) context.lose_declarations();
  if (entries.empty() && node != nullptr && node->is_map()) {
    context.report(*node, "the model has no actions",
                   "add one for each request that rook may send");
  }
  for (const auto& entry : entries)
    context.model.actions.push_back(read_action(context, entry));
}

}  // namespace rook::model
