#pragma once

#include <optional>
#include <string>

#include "trial/ledger.h"

namespace rook::mapper::trial {

// Sends the role's set-up and repairs it: the requests, where the token and the id are, and how
// the token is sent. Says why if it cannot be made to work.
std::optional<std::string> establish(Ledger& ledger, model::DraftRole& role);

// The request of an action, for a set-up: with no params, and alike in each of an actor's requests.
model::DraftRequest as_set_up(model::DraftAction action);

bool captures(const model::DraftRole& role, const std::string& field);

}  // namespace rook::mapper::trial
