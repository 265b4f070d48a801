#pragma once

#include <string>
#include <vector>

#include "rook/model/draft.h"
#include "trial/access/credentials.h"

// The `env` values that a role signs in with.
namespace rook::mapper::trial {

// Those that are not set, whether or not the role has a default for them.
std::vector<std::string> unset_variables(const model::DraftRole& role);
bool uses_variables(const model::DraftRole& role);

// The role as it is, if it can do without the unset ones; then with a few of the credentials as
// their defaults. Each one's comment says where those are from.
std::vector<model::DraftRole> with_credentials(const model::DraftRole& role,
                                               const Credentials& credentials);

// For an app that lets anyone in under any name.
model::DraftRole with_made_up_identity(model::DraftRole role);

// "ROOK_ENV_A and ROOK_ENV_B"
std::string name_variables(const model::DraftRole& role);

}  // namespace rook::mapper::trial
