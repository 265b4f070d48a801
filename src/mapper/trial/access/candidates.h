#pragma once

#include <string>
#include <vector>

#include "trial/ledger.h"

// Roles that the app may have though the draft does not. None has been tried.
namespace rook::mapper::trial {

// Made from the actions that may sign someone up, or only from those whose paths say so.
std::vector<model::DraftRole> roles_from_sign_ups(Ledger& ledger, bool only_by_name);
// A role that signs up with another value in a field such as `role`.
std::vector<model::DraftRole> roles_by_sign_up_field(Ledger& ledger, const Answer& denial);
// An account or key that exists already, with `env` values for its credentials.
std::vector<model::DraftRole> privileged_roles(Ledger& ledger, const Answer& denial);

// Other ways to send the token that the role has.
std::vector<model::Named<std::string>> other_headers(Ledger& ledger, const model::DraftRole& role,
                                                     const Answer& denial);

}  // namespace rook::mapper::trial
