#include <fmt/format.h>

#include <algorithm>

#include "description/captures.h"
#include "description/hazards.h"
#include "description/labels.h"
#include "description/readers.h"

#include "rook/mapper/mapping.h"
#include "rook/support/text.h"

namespace rook::mapper {
namespace {

using Kind = OperationUse::Kind;

std::vector<const Route*> safe_among(const std::vector<Route>& routes, const Cast& cast) {
  std::vector<const Route*> safe;
  for (const auto& route : routes) {
    if (!hazard_of(route, cast)) safe.push_back(&route);
  }
  return safe;
}

// The stages run in the order of the members: each uses what those before it found.
class Mapper {
 public:
  explicit Mapper(const openapi::Description& description)
      : routes_(description.operations.begin(), description.operations.end()),
        cast_(find_cast(description, routes_, type_names_)),
        permissions_(cast_, routes_),
        safe_routes_(safe_among(routes_, cast_)),
        catalog_(find_resources(safe_routes_, cast_, type_names_)) {
    mapping_.draft.app.base_path = safe_path(description.base_path);
  }

  Mapping run() {
    for (const auto& route : routes_)
      add_actions(route);
    for (auto& reader : find_readers(api_)) {
      // A page that also lists its parts is still that of the whole, which comes first.
      uses_.try_emplace(reader.route,
                        OperationUse{.kind = Kind::reader, .name = reader.draft.name});
      mapping_.draft.readers.push_back(std::move(reader.draft));
    }
    for (auto& action : actions_)
      finish(action);
    add_roles();
    for (const auto& route : routes_) {
      auto& use = mapping_.operations.emplace_back(uses_[&route]);
      use.method = route.operation->method;
      use.path = route.operation->path;
    }
    return std::move(mapping_);
  }

 private:
  void add_actions(const Route& route) {
    if (const auto* role = cast_.set_up_by(route)) {
      uses_[&route] = {.kind = Kind::set_up, .name = role->draft.name};
      return;
    }
    auto hazard = hazard_of(route, cast_);
    if (hazard && hazard->leaves_out) {
      uses_[&route] = {.kind = Kind::left_out, .reason = hazard->reason};
      return;
    }
    auto actions = actions_for(route, api_);
    if (!hazard && locks_someone_out(actions.front())) hazard = {"it would lock an actor out"};
    if (hazard) {
      actions.resize(1);
      actions.front().draft.weight = 0;
      reasons_[&route] = hazard->reason;
    }
    std::ranges::move(actions, std::back_inserter(actions_));
  }

  // A user or token that is picked from a list may be the one that the actor itself depends on.
  bool locks_someone_out(const Action& action) const {
    const auto* subject = action.subject;
    if (subject == nullptr || action.route->only_reads()) return false;
    if (subject->role != nullptr) {
      return action.route->slots.size() == 1 && ends_account(*action.route);
    }
    const bool is_a_credential =
        is_among(subject->noun, "token api_key") ||
        (subject->noun == "session" && has_any(action.route->path_words, "me auth"));
    const bool was_there = subject->sources.front().kind == Source::Kind::listing;
    return was_there && !cast_.roles.empty() && (subject == catalog_.people || is_a_credential);
  }

  // A reader's request is also worth sending as someone who does not own the entity.
  bool is_only_a_reader(const Action& action) const {
    const auto use = uses_.find(action.route);
    if (use == uses_.end() || use->second.kind != Kind::reader) return false;
    const auto roles = permissions_.roles_for(*action.route);
    const bool has_strangers = !roles.empty() && roles.front()->draft.count > 1;
    return action.draft.captures.empty() && (action.subject == nullptr || !has_strangers);
  }

  void finish(Action& action) {
    add_captures(action, catalog_);
    if (is_only_a_reader(action)) return;
    auto& draft = action.draft;
    draft.name = action_names_.claim(name_for(action));
    const auto& reason = reasons_[action.route];
    if (!reason.empty()) {
      draft.comment = fmt::format("Not searched: {}.", reason);
    } else {
      draft.weight = weight_for(action);
    }
    if (reason.empty() && !action.unknown_id.empty()) {
      draft.comment = lacking_value(action.unknown_id);
    }
    if (draft.idempotent) mapping_.draft.faults = {"retry"};
    uses_.try_emplace(action.route, OperationUse{{}, {}, Kind::action, draft.name, reason});
    mapping_.draft.actions.push_back(std::move(draft));
  }

  void add_roles() {
    for (const auto& resource : catalog_.resources) {
      if (resource.role == nullptr) continue;
      for (const auto& field : resource.used_fields)
        cast_.capture(*resource.role, field);
    }
    for (const auto& role : cast_.roles) {
      mapping_.draft.roles.push_back(role.draft);
      if (role.signs_up()) continue;
      mapping_.notes.push_back(fmt::format(
          "The description shows no way to become '{}', so its credentials come from ROOK_ENV_ "
          "variables.",
          role.draft.name));
    }
  }

  std::vector<Route> routes_;
  Names type_names_;
  Cast cast_;
  Permissions permissions_;
  std::vector<const Route*> safe_routes_;
  Catalog catalog_;
  Api api_{safe_routes_, cast_, permissions_, catalog_};

  std::vector<Action> actions_;
  Names action_names_;
  std::map<const Route*, OperationUse> uses_;
  std::map<const Route*, std::string> reasons_;  // For a weight of 0.
  Mapping mapping_;
};

}  // namespace

Mapping map_description(const openapi::Description& description) {
  auto mapping = Mapper(description).run();
  if (mapping.draft.actions.empty()) {
    throw Error(
        fmt::format("{} has no operation that rook can use as an action", description.source),
        "Describe the requests that read or change the app's data, not only signing in.");
  }
  return mapping;
}

}  // namespace rook::mapper
