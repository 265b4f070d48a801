#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "draft.h"
#include "requests.h"
#include "rook/engine/identifying_fields.h"

namespace rook::regression {
namespace {

// What the steps and the rule can reach.
struct Cast {
  std::set<std::string> actors;
  std::set<std::string> types;  // Of entities and actors.
  std::set<std::string> readers;
};

// The fields of `root` or `before.root` that the rule takes; an empty name if it takes it whole.
std::set<std::string> fields_used(const model::Rule& rule, std::string_view root) {
  std::set<std::string> fields;
  for (auto [path, offset, only_tested] : rule.references()) {
    if (path.front() == "before") path.erase(path.begin());
    if (path.empty() || path.front() == root) fields.insert(path.size() > 1 ? path[1] : "");
  }
  return fields;
}

void add_actor(const model::Model& model, const std::string& name, Cast& cast) {
  if (const auto actor = model.find_actor(name)) {
    cast.actors.insert(actor->name());
    cast.types.insert(actor->role->name);
  }
}

void add_call(const model::Model& model, const model::Call& call, Cast& cast) {
  const model::Action& action = *model.find_action(call.action);
  if (call.actor) add_actor(model, *call.actor, cast);
  for (const model::Requirement& requirement : action.requirements) {
    const std::string* bound = model::lookup(call.refs, requirement.name);
    if (bound && model.find_role(requirement.type)) add_actor(model, *bound, cast);
  }
  for (const model::Capture& capture : action.captures) {
    cast.types.insert(capture.type);
  }
}

// A reader may bring in an actor, whose role may have a reader of its own.
void add_readers(const Draft& draft, Cast& cast) {
  const auto state_used = fields_used(draft.subject.rule, "state");
  for (const model::Reader& reader : draft.model.readers) {
    const bool is_needed = reader.reads_entity
                               ? cast.types.contains(reader.name)
                               : state_used.contains(reader.name) || state_used.contains("");
    if (!is_needed || !cast.readers.insert(reader.name).second) continue;
    for (const model::ReaderRequest& request : reader.requests) {
      if (request.role) {
        add_actor(draft.model, draft.model.find_role(*request.role)->actor_name(0), cast);
      }
    }
    add_readers(draft, cast);
  }
}

Cast find_cast(const Draft& draft) {
  Cast cast;
  for (const model::Step& step : draft.subject.steps) {
    for (const model::Call& call : step.calls) {
      add_call(draft.model, call, cast);
    }
  }
  add_readers(draft, cast);
  return cast;
}

std::string define(Draft& draft, const std::string& wish, const Formula& formula) {
  std::string name = draft.names.claim(wish);
  draft.definitions.push_back(
      draft.language.define_formula(name, formula.parameters, formula.body));
  return name;
}

std::string numbered(const std::string& name, std::size_t index, std::size_t count) {
  return count == 1 ? name : fmt::format("{}_{}", name, index + 1);
}

void write_role(Draft& draft, const model::Role& role, const Cast& cast) {
  Language& language = draft.language;
  Entries details;
  Codes setup;
  for (const model::SetupRequest& request : role.setup) {
    const std::string wish = numbered("set_up_" + role.name, setup.size(), role.setup.size());
    setup.emplace_back(define(draft, wish, write_request(language, request)));
  }
  if (!setup.empty()) details.emplace_back("setup", Language::list(setup));
  if (!role.headers.empty()) {
    details.emplace_back(
        "headers", define(draft, role.name + "_headers", write_headers(language, role.headers)));
  }
  if (role.count > 1) details.emplace_back("count", std::to_string(role.count));
  if (role.shared) details.emplace_back("shared", language.boolean(true));

  const std::string constant = draft.names.claim_constant(role.name);
  std::string section = language.define_constant(
      constant, language.instance_of("Role", {Language::text(role.name)}, details));
  for (int index = 0; index < role.count; ++index) {
    const std::string actor = role.actor_name(index);
    if (!cast.actors.contains(actor)) continue;
    Codes arguments{constant};
    if (role.count > 1) arguments.emplace_back(std::to_string(index + 1));
    draft.actors[actor] = draft.names.claim(actor);
    section +=
        language.define_constant(draft.actors[actor], language.instance_of("Actor", arguments, {}));
  }
  draft.definitions.push_back(section);
}

Code write_reads(Draft& draft, const model::Reader& reader) {
  Codes reads;
  for (const model::ReaderRequest& request : reader.requests) {
    const std::string wish = numbered("read_" + reader.name, reads.size(), reader.requests.size());
    const std::string function = define(draft, wish, write_request(draft.language, request));
    Entries options;
    if (request.role) {
      const model::Role& role = *draft.model.find_role(*request.role);
      options.emplace_back("actor", draft.actors.at(role.actor_name(0)));
    }
    reads.push_back(draft.language.instance_of("Read", {function}, options));
  }
  return Language::list(reads);
}

Names identity_of(const model::Model& model, const model::Reader& reader) {
  std::set<std::string> captured;
  for (const model::Action& action : model.actions) {
    for (const model::Capture& capture : action.captures) {
      for (const auto& [field, expression] : capture.fields) {
        if (capture.type == reader.name) captured.insert(field);
      }
    }
  }
  Names fields = engine::identifying_fields(reader, {captured.begin(), captured.end()});
  // A reader such as `GET /cart` names no field: there, who asks is what tells entities apart.
  if (fields.empty() && !reader.requests.front().role) return {"_owner"};
  return fields;
}

// The types that `all` must have for the rule, though the steps may make none.
Names listed_types(const Draft& draft) {
  std::set<std::string> types = fields_used(draft.subject.rule, "all");
  if (types.erase("") > 0) {
    for (const model::Role& role : draft.model.roles) {
      types.insert(role.name);
    }
    for (const model::Action& action : draft.model.actions) {
      for (const model::Capture& capture : action.captures) {
        types.insert(capture.type);
      }
    }
  }
  return {types.begin(), types.end()};
}

void write_readers(Draft& draft, const Cast& cast) {
  Entries entities;
  Entries state;
  Entries identity;
  for (const model::Reader& reader : draft.model.readers) {
    if (!cast.readers.contains(reader.name)) continue;
    (reader.reads_entity ? entities : state).emplace_back(reader.name, write_reads(draft, reader));
    if (reader.reads_entity && !draft.model.find_role(reader.name)) {
      identity.emplace_back(reader.name, Language::list_of_texts(identity_of(draft.model, reader)));
    }
  }
  Language& language = draft.language;
  Entries parts;
  if (!entities.empty()) parts.emplace_back("entities", language.map(entities));
  if (!state.empty()) parts.emplace_back("state", language.map(state));
  if (!identity.empty()) parts.emplace_back("identity", language.map(identity));
  if (const Names listed = listed_types(draft); !listed.empty()) {
    parts.emplace_back("listed", Language::list_of_texts(listed));
  }
  draft.definitions.push_back(
      language.define_constant("READERS", language.instance_of("Readers", {}, parts)));
}

}  // namespace

void write_actors_and_readers(Draft& draft) {
  const Cast cast = find_cast(draft);
  for (const model::Role& role : draft.model.roles) {
    if (cast.types.contains(role.name)) write_role(draft, role, cast);
  }
  write_readers(draft, cast);
}

}  // namespace rook::regression
