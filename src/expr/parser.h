#pragma once

#include <string_view>

#include "rook/expr/ast.h"

namespace rook::expr {

// The tree is shallow enough to walk by recursion. Throws ExpressionError.
Node parse_tree(std::string_view source);

}  // namespace rook::expr
