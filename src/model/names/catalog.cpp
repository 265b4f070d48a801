#include "names/catalog.h"

namespace rook::model {

Catalog::Catalog(const Model& indexed) : model(indexed) {
  for (const Action& action : model.actions) {
    actions_.emplace(action.name, &action);
    for (const Capture& capture : action.captures)
      producers_[capture.type].push_back({&action, &capture});
  }
  for (const Reader& reader : model.readers)
    readers_.emplace(reader.name, &reader);
}

bool Catalog::has_type(std::string_view name) const {
  return producers_.contains(name) || model.find_role(name) != nullptr;
}

std::span<const Catalog::Producer> Catalog::producers_of(std::string_view type) const {
  const auto found = producers_.find(type);
  if (found == producers_.end()) return {};
  return found->second;
}

const Action* Catalog::find_action(std::string_view name) const {
  const auto found = actions_.find(name);
  return found == actions_.end() ? nullptr : found->second;
}

const Reader* Catalog::find_reader(std::string_view name) const {
  const auto found = readers_.find(name);
  return found == readers_.end() ? nullptr : found->second;
}

Names Catalog::remember(const std::vector<std::string>& key,
                        const std::function<Names()>& work_out) const {
  const auto found = remembered_.find(key);
  if (found != remembered_.end()) return found->second;
  return remembered_.emplace(key, work_out()).first->second;
}

}  // namespace rook::model
