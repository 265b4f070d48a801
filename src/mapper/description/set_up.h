#pragma once

#include <optional>
#include <string>
#include <utility>

#include "description/role.h"

namespace rook::mapper {

// The field of a sign-up that picks the role, and its value.
using RoleChoice = std::optional<std::pair<std::string, Value>>;

// Each of these fills in the set-up and headers of a role that has its name and carrier.

// `login` may be null, and is used only if signing up gives no credential. Returns false if the
// two give the actor no way to say who it is.
bool sign_up(Role& role, const Route& route, const Route* login, const RoleChoice& choice);
// With a name and password from the environment.
void log_in(Role& role, const Route& login);
// With no request: a credential from the environment, or a name that the app believes.
void present_credential(Role& role);

// Whether someone who signed up there can log in here.
bool can_follow(const Route& sign_up, const Route& login);
// "ADMIN_KEY" for "admin-key".
std::string env_name(std::string_view words);

}  // namespace rook::mapper
