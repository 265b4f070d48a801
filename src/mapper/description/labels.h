#pragma once

#include <string>

#include "description/action.h"

namespace rook::mapper {

// From its operation's id, or else its method and path: "create_order", "cancel_order".
std::string name_for(const Action& action);
// Most steps should change something that other steps can see.
double weight_for(const Action& action);

// The comment on an action that sends a made-up id in this input.
std::string lacking_value(const std::string& input);

}  // namespace rook::mapper
