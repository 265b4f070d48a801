#pragma once

#include "description/carrier.h"
#include "description/role.h"
#include "description/values.h"
#include "rook/model/draft.h"

namespace rook::mapper {

// The route's request, with its query, headers and body from `values`. What `carrier` names is
// left to the actor.
model::DraftRequest request_for(const Route& route, const std::vector<std::string>& slot_values,
                                ValueMaker& values, const Carrier& carrier);
// Adds what the role sends in a query, and drops the headers that the role sends itself.
void add_credentials(model::DraftRequest& request, const Role& role);

bool is_idempotency_key(const std::string& name, const std::string& description);

}  // namespace rook::mapper
