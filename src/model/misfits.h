#pragma once

#include <vector>

#include "names/catalog.h"
#include "rook/model/fit.h"

namespace rook::model {

// The checks behind find_misfit, for the loader, which reports more than the first. `action` is the
// one that the call names, or null.
std::vector<Misfit> call_misfits(const Model& model, const Action* action, const Call& call);
std::vector<Misfit> scope_misfits(const Catalog& catalog, const Rule& rule);

}  // namespace rook::model
