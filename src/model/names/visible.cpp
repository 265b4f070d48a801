#include "names/visible.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "names/declared.h"

namespace rook::model {
namespace {

void add_fields(Names& names, const Named<expr::Expression>& fields) {
  for (const auto& [name, expression] : fields)
    names.add(name);
}

Names response_fields() {
  return Names::closed({"status", "ok", "headers", "text", "body"},
                       "the app's JSON is under 'response.body'");
}

// An actor after the first `done` of its set-up requests.
Names actor_after(const Role& role, std::size_t done) {
  auto names = Names::closed({"_name", "_owner", "_gone", "_role"},
                             fmt::format("capture it first in the set-up of '{}'", role.name));
  for (const auto& request : std::span(role.setup).first(done))
    add_fields(names, request.capture);
  return names;
}

// An entity before it has been read.
Names captured_fields(const Catalog& catalog, const std::string& type) {
  if (const auto* role = catalog.model.find_role(type))
    return actor_after(*role, role->setup.size());
  if (!catalog.has_type(type)) return {};

  auto names = Names::closed({"_name", "_owner", "_gone"},
                             fmt::format("capture it, or read it under 'state: {}'", type));
  for (const auto& producer : catalog.producers_of(type))
    add_fields(names, producer.capture->fields);
  return names;
}

// Only `fields` says beforehand what a reading holds.
Names read_fields(const Reader& reader) {
  auto names = Names::closed({}, "add it to the reader's 'fields'");
  for (const auto& request : reader.requests) {
    if (!request.fields) return {};
    add_fields(names, *request.fields);
  }
  return names;
}

Names entity_fields(const Catalog& catalog, const std::string& type) {
  return catalog.remember({"entity", type}, [&] {
    auto names = captured_fields(catalog, type);
    if (const auto* reader = catalog.find_reader(type)) names.merge(read_fields(*reader));
    return names;
  });
}

Names actor_fields(const Catalog& catalog, const std::vector<std::string>& roles) {
  auto names = Names::closed({}, "this request is anonymous; give it an 'actor'");
  for (const auto& role : roles)
    names.merge(entity_fields(catalog, role));
  return names;
}

std::vector<std::string> owner_roles(const Catalog& catalog, const std::string& type) {
  if (catalog.model.find_role(type) != nullptr) return {type};
  std::vector<std::string> roles;
  for (const auto& [action, capture] : catalog.producers_of(type)) {
    roles.insert(roles.end(), action->roles.begin(), action->roles.end());
  }
  return roles;
}

Names param_names(const Action& action) {
  return Names::closed(names_of(action.params), "declare it under the action's 'params'");
}

void add_required(Names& names, const Catalog& catalog, std::span<const Requirement> requirements) {
  for (const auto& required : requirements) {
    names.add(required.name, entity_fields(catalog, required.type));
  }
}

Names visible_to_reset() {
  auto names = Names::closed({"env"});
  names.add("unique", Names::closed({"step", "actor", "sequence"}));
  return names;
}

Names visible_to_request(const Names& actor) {
  auto names = visible_to_reset();
  names.add("cookies");
  names.add("actor", actor);
  return names;
}

Names visible_to_action(const Catalog& catalog, const Action& action) {
  auto names = visible_to_request(actor_fields(catalog, action.roles));
  names.add("params", param_names(action));
  add_required(names, catalog, action.requirements);
  names.advice = "an entity needs a name under 'requires'";
  return names;
}

Names visible_to_where(const Catalog& catalog, const Action& action, std::size_t index) {
  auto names = Names::closed({}, "'where' sees its own name, those before it and 'actor'");
  names.add("actor", actor_fields(catalog, action.roles));
  add_required(names, catalog, std::span(action.requirements).first(index + 1));
  return names;
}

Names visible_to_reader(const Catalog& catalog, const Reader& reader, std::size_t index) {
  const auto& role = reader.requests[index].role;
  auto names = visible_to_request(
      actor_fields(catalog, role ? std::vector{*role} : owner_roles(catalog, reader.name)));
  if (!reader.reads_entity) return names;

  auto entity = entity_fields(catalog, reader.name);
  if (index == 0) {
    entity = captured_fields(catalog, reader.name);
    entity.advice = "a reader's first request has only the captured fields to go by";
  }
  names.add(reader.name, entity);
  return names;
}

Names state_names(const Catalog& catalog) {
  auto names = Names::closed({}, "'state' holds the readers that are named after no type");
  for (const auto& reader : catalog.model.readers) {
    if (!reader.reads_entity) names.add(reader.name, read_fields(reader));
  }
  return names;
}

void add_step(Names& names, const Catalog& catalog, const Action& action) {
  auto before = Names::closed({}, "'before' holds only what existed before the step");
  before.add("actor", actor_fields(catalog, action.roles));
  add_required(before, catalog, action.requirements);
  names.merge(before);
  names.add("before", before);
  names.add("params", param_names(action));
  for (const auto& capture : action.captures) {
    if (before.find(capture.type) == nullptr) {
      names.add(capture.type, entity_fields(catalog, capture.type));
    }
  }
}

// What every rule sees, and a step rule also as it was before.
Names snapshot_names(const Catalog& catalog) {
  return catalog.remember({"snapshot"}, [&] {
    auto names = Names::closed();
    names.add("all", Names::closed(entity_types(catalog.model)));
    names.add("state", state_names(catalog));
    return names;
  });
}

Names visible_to_step_rule(const Catalog& catalog, const Rule& rule, Names names) {
  names.add("action");
  names.add("response", response_fields());
  for (const auto& name : rule.covers_any_action() ? names_of(catalog.model.actions) : rule.scope) {
    if (const auto* action = catalog.find_action(name)) add_step(names, catalog, *action);
  }
  names.add("before", snapshot_names(catalog));
  return names;
}

Names visible_before_response(const Catalog& catalog, const Place& place) {
  switch (place.kind) {
    case Place::Kind::app:
    case Place::Kind::base_path:
      return Names::closed({"env"});
    case Place::Kind::reset:
      return visible_to_reset();
    case Place::Kind::setup:
      return visible_to_request(actor_after(catalog.model.roles[place.owner], place.part));
    case Place::Kind::role_headers:
      return visible_to_request(entity_fields(catalog, catalog.model.roles[place.owner].name));
    case Place::Kind::action:
      return visible_to_action(catalog, catalog.model.actions[place.owner]);
    case Place::Kind::where:
      return visible_to_where(catalog, catalog.model.actions[place.owner], place.part);
    case Place::Kind::reader:
      return visible_to_reader(catalog, catalog.model.readers[place.owner], place.part);
    case Place::Kind::rule:
      return visible_to(catalog, catalog.model.rules[place.owner]);
  }
  return {};
}

}  // namespace

Names visible_at(const Catalog& catalog, const Place& place) {
  auto names = visible_before_response(catalog, place);
  if (place.sees_response) names.add("response", response_fields());
  return names;
}

Names visible_to(const Catalog& catalog, const Rule& rule) {
  if (rule.scope.empty()) return {};
  auto names = snapshot_names(catalog);
  names.add("history");
  if (rule.is_global()) return names;
  if (rule.kind == RuleKind::state) {
    names.add(rule.scope.front(), entity_fields(catalog, rule.scope.front()));
    return names;
  }
  std::vector<std::string> key{"step"};
  key.insert(key.end(), rule.scope.begin(), rule.scope.end());
  return catalog.remember(key, [&] { return visible_to_step_rule(catalog, rule, names); });
}

}  // namespace rook::model
