#pragma once

#include <string>
#include <string_view>

#include "rook/expr/ast.h"

namespace rook::expr {

// As JSON, or as a description if that would be long. Never a part of the value, since secrets are
// found in messages by exact match.
std::string show(const Value& value);

// The node's source, on one line and without comments.
std::string show_source(std::string_view source, const Node& node);

// "order.paid = 1", or just the value if the source spells it out.
std::string show_with_source(std::string_view source, const Node& node, const Value& value);

// Whether the source spells out the value, as in `-1` or `['a', 'b']`.
bool is_spelled_out(const Node& node);

}  // namespace rook::expr
