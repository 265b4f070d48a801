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

// What the rules read of `state`.
class StateUses {
 public:
  explicit StateUses(const Catalog& catalog) {
    for (const Rule& rule : catalog.model.rules) {
      for (const auto& reference : rule.references())
        add(catalog, reference.path);
    }
  }

  bool may_include(const Reader& reader) const {
    // A slip in the rule is reported there, and is not the reader's fault.
    const auto means_it = [&](const auto& slip) {
      return nearest(slip, {reader.name}).has_value();
    };
    return is_whole_ || readers_.contains(reader.name) || std::ranges::any_of(slips_, means_it);
  }

 private:
  void add(const Catalog& catalog, std::span<const std::string> path) {
    if (path.front() == "before") path = path.subspan(1);
    if (!path.empty() && path.front() != "state") return;
    if (path.size() < 2) {
      is_whole_ = true;
    } else if (catalog.find_reader(path[1]) != nullptr) {
      readers_.insert(path[1]);
    } else if (slips_.size() <= max_mistakes_shown) {
      slips_.insert(path[1]);
    }
  }

  bool is_whole_ = false;
  std::set<std::string> readers_;
  std::set<std::string> slips_;
};

std::vector<std::string> unread_types(const Catalog& catalog) {
  auto types = entity_types(catalog.model);
  std::erase_if(types, [&](const auto& type) { return catalog.find_reader(type) != nullptr; });
  return types;
}

// The one of `types` that a stray reader was probably meant for.
std::optional<std::string> intended_type(const std::vector<std::string>& types,
                                         const Reader& reader) {
  for (const auto& request : reader.requests) {
    for (const auto& reference : request.request.references()) {
      if (std::ranges::count(types, reference.path.front()) != 0) return reference.path.front();
    }
  }
  return nearest(reader.name, types);
}

void report_stray_reader(Context& context, std::size_t index, std::vector<std::string>& unread) {
  auto& reader = context.model.readers[index];
  const auto type = intended_type(unread, reader);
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
    std::erase(unread, *type);
  }
}

void check_readers_are_used(Context& context) {
  const StateUses uses{Catalog(context.model)};
  auto unread = unread_types(Catalog(context.model));
  for (std::size_t index = 0; index < context.model.readers.size(); ++index) {
    const auto& reader = context.model.readers[index];
    if (reader.reads_entity || uses.may_include(reader)) continue;
    report_stray_reader(context, index, unread);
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
    auto references = mention.references;
    std::ranges::sort(references, {}, &expr::Reference::offset);
    auto locator = context.locator_for(*mention.node);
    for (const auto& reference : references) {
      if (reference.path.size() < 2 || reference.path.front() != "env") continue;
      if (reference.only_tested) tested.insert(reference.path[1]);
      uses.push_back({.name = reference.path[1],
                      .position = context.position_at(locator.offset_of(reference.offset)),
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
  check_readers_are_used(context);
  check_names(context);
  context.model.env_uses = find_env_uses(context);
}

}  // namespace rook::model
