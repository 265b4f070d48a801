#pragma once

#include <vector>

#include "rook/expr/ast.h"
#include "rook/expr/expression.h"

namespace rook::expr {

// In the order written.
std::vector<Reference> find_references(const Node& root);

}  // namespace rook::expr
