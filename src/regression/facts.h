#pragma once

#include "rook/expr/ast.h"
#include "rook/model/request.h"

namespace rook::regression {

// The parts of a check whose values tell why it failed, each under a short label.
model::Named<expr::Node> find_facts(const expr::Expression& check);

}  // namespace rook::regression
