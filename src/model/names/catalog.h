#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "rook/model/model.h"

namespace rook::model {

// A model's types and readers by name, so that checking a large one takes linear time.
class Catalog {
 public:
  explicit Catalog(const Model& indexed) : model(indexed) {
    for (const Action& action : model.actions) {
      for (const Capture& capture : action.captures) {
        producers_[capture.type].push_back(&action);
      }
    }
    for (const Reader& reader : model.readers) {
      readers_.emplace(reader.name, &reader);
    }
  }

  bool has_type(std::string_view name) const {
    return producers_.contains(name) || model.find_role(name) != nullptr;
  }

  // The actions that capture it.
  std::vector<const Action*> producers_of(std::string_view type) const {
    const auto found = producers_.find(type);
    return found == producers_.end() ? std::vector<const Action*>() : found->second;
  }

  const Reader* find_reader(std::string_view name) const {
    const auto found = readers_.find(name);
    return found == readers_.end() ? nullptr : found->second;
  }

  const Model& model;

 private:
  std::map<std::string_view, std::vector<const Action*>> producers_;
  std::map<std::string_view, const Reader*> readers_;
};

}  // namespace rook::model
