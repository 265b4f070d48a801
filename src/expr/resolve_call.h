#pragma once

#include <cstddef>
#include <string_view>

#include "rook/expr/ast.h"

namespace rook::expr {

// Throws ExpressionError unless the name is that of a function, a macro or `has`.
void check_callable(std::string_view name, std::size_t name_offset);

// Turns what was parsed as a call into has(), a macro or a call of a known function, and checks its
// arguments as far as can be done without values. Throws ExpressionError.
Node resolve_call(Node call, std::size_t name_offset, bool is_method);

}  // namespace rook::expr
