#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "names/names.h"
#include "rook/model/model.h"

namespace rook::model {

// A model's actions, types and readers by name, so that checking a large one takes linear time.
class Catalog {
 public:
  struct Producer {
    const Action* action = nullptr;
    const Capture* capture = nullptr;
  };

  explicit Catalog(const Model& indexed);

  bool has_type(std::string_view name) const;
  std::span<const Producer> producers_of(std::string_view type) const;
  const Action* find_action(std::string_view name) const;
  const Reader* find_reader(std::string_view name) const;

  // Calls `work_out` only the first time that it is given this key.
  Names remember(const std::vector<std::string>& key, const std::function<Names()>& work_out) const;

  const Model& model;

 private:
  std::map<std::string_view, std::vector<Producer>> producers_;
  std::map<std::string_view, const Action*> actions_;
  std::map<std::string_view, const Reader*> readers_;
  mutable std::map<std::vector<std::string>, Names> remembered_;
};

}  // namespace rook::model
