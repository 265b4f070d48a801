#include <fmt/format.h>

#include "sections/code.h"
#include "sections/naming.h"
#include "sections/request.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr int max_actors_in_role = 1000;

SetupRequest read_setup_request(Context& context, const Node& node, const Place& place) {
  const Fields fields(context, node, node, request_keys({"capture"}));
  if (!fields.valid()) context.lose_declarations();
  return {read_request(context, fields, place),
          read_field_expressions(context, fields.find("capture"), place)};
}

Role read_role(Context& context, const Entry& entry) {
  check_type_name(context, *entry.key, "role");
  const Fields fields(context, *entry.value, *entry.key, {"count", "shared", "setup", "headers"});
  const auto* setup = fields.find("setup");
  context.check_count(setup, max_of_a_few, "set-up requests");
  const auto count = read_int(context, fields.find("count"), 1, max_actors_in_role);
  if (!fields.valid() || (setup != nullptr && !setup->is_list()) ||
      (fields.find("count") != nullptr && !count)) {
    context.lose_declarations();
  }

  const auto index = context.model.roles.size();
  Role role{.name = entry.name(),
            .count = count.value_or(1),
            .shared = read_bool(context, fields.find("shared")).value_or(false)};
  for (const auto* item : items_of(context, setup)) {
    const Place place{Place::Kind::setup, index, role.setup.size()};
    role.setup.push_back(read_setup_request(context, *item, place));
  }
  role.headers = read_headers(context, fields.find("headers"), {Place::Kind::role_headers, index});
  return role;
}

// Numbered names can collide: the roles `user` and `user1` would both have a `user1`.
void check_actor_names(Context& context, const Node& key, const Role& role) {
  for (int index = 0; index < role.count; ++index) {
    for (const auto& name : {role.actor_name(index), role.name + std::to_string(index + 1)}) {
      const auto other = context.model.find_actor(name);
      if (!other) continue;
      context.report(key,
                     fmt::format("the roles '{}' and '{}' both have an actor called '{}'",
                                 other->role->name, role.name, name),
                     "rename the role that ends in a digit");
      return;
    }
  }
}

}  // namespace

void read_actors(Context& context, const Node* node) {
  context.check_count(node, max_of_a_few, "roles");
  for (const auto& entry : declarations_in(context, node, "{customer: {count: 2}}")) {
    auto role = read_role(context, entry);
    check_actor_names(context, *entry.key, role);
    context.model.roles.push_back(std::move(role));
  }
}

}  // namespace rook::model
