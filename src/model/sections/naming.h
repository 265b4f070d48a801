#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sections/context.h"

namespace rook::model {

// `what` is what the name is of, for the error: "role", "action".

// For a name that expressions use as a variable.
void check_variable_name(Context& context, const Node& name, std::string_view what);
// For an entity type or a role, which is also a scope.
void check_type_name(Context& context, const Node& name, std::string_view what);
// For a name that is only shown and compared, and so may be any one line.
void check_label(Context& context, const Node& name, std::string_view what);

// The name of one of the model's roles.
std::optional<std::string> read_role_name(Context& context, const Node* node);

}  // namespace rook::model
