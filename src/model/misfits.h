#pragma once

#include <vector>

#include "rook/model/fit.h"

namespace rook::model {

// The checks behind find_misfit, for the loader, which reports every one.
std::vector<Misfit> call_misfits(const Model& model, const Call& call);
std::vector<Misfit> scope_misfits(const Model& model, const Rule& rule);

}  // namespace rook::model
