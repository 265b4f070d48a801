#pragma once

#include "mistakes.h"
#include "yaml/node.h"

namespace rook::model::yaml {

// Reads the file's one document. A mistake that leaves the rest readable is added to `mistakes`;
// any other raises them.
NodePtr parse(Mistakes& mistakes);

}  // namespace rook::model::yaml
