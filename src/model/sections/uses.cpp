#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "names/declared.h"
#include "rook/support/nearest.h"
#include "sections/sections.h"

namespace rook::model {
namespace {

void check_required_types(Context& context) {
  const Catalog catalog(context.model);
  for (const auto* type : context.required_types) {
    if (catalog.has_type(type->text)) continue;
    context.report_undeclared(*type, unknown_type_message(type->text),
                              unknown_type_hint(context.model, type->text));
  }
}

bool may_use(const Model& model, std::span<const std::string> path, const Reader& reader) {
  if (path.front() == "before") path = path.subspan(1);
  if (path.empty()) return true;
  if (path.front() != "state") return false;
  if (path.size() == 1 || path[1] == reader.name) return true;
  // A slip in the rule is reported there, and is not the reader's fault.
  return model.find_reader(path[1]) == nullptr && nearest(path[1], {reader.name});
}

bool is_used(const Model& model, const Reader& reader) {
  return std::ranges::any_of(model.rules, [&](const Rule& rule) {
    return std::ranges::any_of(rule.references(), [&](const expr::Reference& reference) {
      return may_use(model, reference.path, reader);
    });
  });
}

// The type with no reader that a stray reader was probably meant for.
std::optional<std::string> intended_type(const Model& model, const Reader& reader) {
  auto types = entity_types(model);
  std::erase_if(types, [&](const auto& type) { return model.find_reader(type) != nullptr; });
  for (const auto& request : reader.requests) {
    for (const auto& reference : request.request.references()) {
      if (std::ranges::count(types, reference.path.front()) != 0) return reference.path.front();
    }
  }
  return nearest(reader.name, types);
}

void check_reader_is_used(Context& context, std::size_t index) {
  auto& reader = context.model.readers[index];
  if (reader.reads_entity || is_used(context.model, reader)) return;
  const auto type = intended_type(context.model, reader);
  if (context.rules_incomplete && !type) return;

  context.report_undeclared(
      *context.reader_names[index],
      fmt::format("the reader '{}' is named after no type, and no rule uses it", reader.name),
      type
          ? fmt::format("did you mean '{}'?", *type)
          : fmt::format("name it after a captured type, or use 'state.{}' in a rule", reader.name));
  // The names in and around it are then checked as if the mistake were mended.
  std::erase_if(context.mentions, [&](const Mention& mention) {
    return mention.place.kind == Place::Kind::reader && mention.place.owner == index;
  });
  if (type) {
    reader.name = *type;
    reader.reads_entity = true;
  }
}

void check_names(Context& context) {
  const Catalog catalog(context.model);
  std::optional<Place> place;
  Names visible;
  for (const auto& mention : context.mentions) {
    if (mention.place != place) visible = visible_at(catalog, mention.place);
    place = mention.place;
    for (const auto& unknown :
         find_unknown_names(visible, mention.node->text, mention.references)) {
      context.report_undeclared(*mention.node, unknown);
    }
  }
}

std::vector<EnvUse> find_env_uses(const Context& context) {
  std::vector<EnvUse> uses;
  std::set<std::string> tested;
  for (const auto& mention : context.mentions) {
    for (const auto& reference : mention.references) {
      if (reference.path.size() < 2 || reference.path.front() != "env") continue;
      if (reference.only_tested) tested.insert(reference.path[1]);
      uses.push_back({.name = reference.path[1],
                      .position = context.position_within(*mention.node, reference.offset),
                      .in_request = mention.place.kind != Place::Kind::app});
    }
  }
  for (auto& use : uses)
    use.optional = tested.contains(use.name);
  std::ranges::stable_sort(uses, {}, &EnvUse::position);
  return uses;
}

}  // namespace

void check_uses(Context& context) {
  check_required_types(context);
  for (std::size_t index = 0; index < context.model.readers.size(); ++index) {
    check_reader_is_used(context, index);
  }
  check_names(context);
  context.model.env_uses = find_env_uses(context);
}

}  // namespace rook::model
