#pragma once

#include "description/action.h"

namespace rook::mapper {

// Makes the action capture what its route gives, with the fields that the model uses. To be called
// once all actions and readers are made.
void add_captures(Action& action, const Catalog& catalog);

}  // namespace rook::mapper
