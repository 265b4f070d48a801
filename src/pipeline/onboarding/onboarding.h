#pragma once

#include "site.h"

namespace rook::pipeline {

// Whether a run begins with the Understand and Rules steps. `model` is null if there is none.
bool needs_proposals(const model::Model* model, const RunOptions& options);

// Those two steps, which leave a model in the repo.
void propose_model(Site& site, const model::Model* model, const RunOptions& options,
                   const Face& face);

}  // namespace rook::pipeline
