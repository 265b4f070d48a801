#pragma once

#include <cstddef>
#include <optional>

#include "sections/context.h"

namespace rook::model {

// These parse the expressions and templates in a model, and note them for the check of names.

std::optional<expr::Expression> read_expression(Context& context, const Node* node,
                                                const Place& place);
// Reads the node's text from byte `start` to byte `end`.
std::optional<expr::Template> read_template(Context& context, const Node* node, const Place& place,
                                            std::size_t start = 0,
                                            std::size_t end = std::string::npos);
ValueTemplate read_value_template(Context& context, const Node& node, const Place& place);
// The `name: expression` pairs of a `capture` or `fields`.
Named<expr::Expression> read_field_expressions(Context& context, const Node* node,
                                               const Place& place);

}  // namespace rook::model
