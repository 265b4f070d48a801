#include "planning/spare_types.h"

#include <algorithm>

namespace rook::search {
namespace {

using Path = std::vector<std::string>;

bool sees_every_type(const expr::Reference& reference) {
  const Path& path = reference.path;
  // Which entity a step in `history` captured depends on which were gone by then.
  return path.front() == "history" || path.back() == "all" || path.back() == "before";
}

// The type's own name, and those under which actions require it.
std::set<std::string> names_for(const model::Model& model, const std::string& type) {
  std::set<std::string> names{type};
  for (const model::Action& action : model.actions) {
    for (const model::Requirement& requirement : action.requirements) {
      if (requirement.type == type) names.insert(requirement.name);
    }
  }
  return names;
}

// The fields by which the reader finds its entity. A new reading would not change them.
std::set<std::string> key_fields(const model::Reader& reader) {
  std::set<std::string> fields;
  for (const model::ReaderRequest& part : reader.requests) {
    for (const expr::Reference& reference : part.request.references()) {
      const Path& path = reference.path;
      if (path.size() > 1 && path[0] == reader.name) fields.insert(path[1]);
    }
  }
  return fields;
}

bool is_used_by(const model::Rule& rule, const std::string& type,
                const std::set<std::string>& names) {
  const auto reaches_type = [&](const expr::Reference& reference) {
    return sees_every_type(reference) ||
           std::ranges::find_first_of(reference.path, names) != reference.path.end();
  };
  const bool is_its_scope = rule.kind == model::RuleKind::state && rule.scope.front() == type;
  return rule.builtin || is_its_scope || std::ranges::any_of(rule.references(), reaches_type);
}

std::vector<expr::Reference> references_of(const model::Action& action) {
  std::vector<expr::Reference> references = action.request.references();
  const auto add = [&](const expr::Expression& expression) {
    std::ranges::copy(expression.references(), std::back_inserter(references));
  };
  for (const model::Requirement& requirement : action.requirements) {
    if (requirement.where) add(*requirement.where);
  }
  for (const model::Capture& capture : action.captures) {
    for (const auto& [name, expression] : capture.fields) {
      add(expression);
    }
  }
  return references;
}

bool is_spare(const model::Model& model, const model::Reader& reader,
              const std::vector<const model::Rule*>& rules) {
  const auto names = names_for(model, reader.name);
  const auto keys = key_fields(reader);
  const auto needs_reading = [&](const expr::Reference& reference) {
    const Path& path = reference.path;
    return names.contains(path[0]) && (path.size() == 1 || !keys.contains(path[1]));
  };
  const auto rule_uses_it = [&](const model::Rule* rule) {
    return is_used_by(*rule, reader.name, names);
  };
  const auto action_uses_it = [&](const model::Action& action) {
    return std::ranges::any_of(references_of(action), needs_reading);
  };
  return std::ranges::none_of(rules, rule_uses_it) &&
         std::ranges::none_of(model.actions, action_uses_it);
}

}  // namespace

std::set<std::string> find_spare_types(const model::Model& model,
                                       const std::vector<const model::Rule*>& rules) {
  std::set<std::string> types;
  if (rules.empty()) return types;
  for (const model::Reader& reader : model.readers) {
    const bool reads_captures = reader.reads_entity && model.find_role(reader.name) == nullptr;
    if (reads_captures && is_spare(model, reader, rules)) types.insert(reader.name);
  }
  return types;
}

}  // namespace rook::search
