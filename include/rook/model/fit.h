#pragma once

#include <optional>
#include <string>

#include "rook/model/model.h"

namespace rook::model {

// Why a step or a rule that was written elsewhere cannot be used with a model.
struct Misfit {
  std::string key;  // Where in the step or rule: "action", "params/qty", "scope/1", "check".
  std::string message;
  std::string hint;
};

// An action, actor, param, required name or captured type that the model does not have. What the
// call leaves out is no misfit.
std::optional<Misfit> find_misfit(const Model& model, const Call& call);

// A scope that the model does not have, or a name that the rule cannot see there.
std::optional<Misfit> find_misfit(const Model& model, const Rule& rule);

}  // namespace rook::model
