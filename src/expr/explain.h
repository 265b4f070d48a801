#pragma once

#include <string>
#include <string_view>

#include "rook/expr/ast.h"
#include "rook/expr/expression.h"

namespace rook::expr {

// The facts that made `root` evaluate to `result` in the scope.
std::string explain_result(std::string_view source, const Node& root, const Value& result,
                           const Scope& scope);

}  // namespace rook::expr
