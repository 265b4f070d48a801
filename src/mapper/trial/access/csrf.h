#pragma once

#include <vector>

#include "trial/ledger.h"

// Apps with session cookies often want a second token, in a header, with each change.
namespace rook::mapper::trial {

// A request that only gets such a token, and signs nobody in.
bool fetches_csrf_token(const model::DraftSetup& step);
// The role's own requests and headers.
model::DraftRole without_csrf(model::DraftRole role);

// If a page gives a token to a stranger, the set-up begins with it and sends it along.
void fetch_csrf_token_first(Ledger& ledger, model::DraftRole& role);
// Has the actor send the last token that it is given. `answers` are those to its set-up.
void send_csrf_token(Ledger& ledger, model::DraftRole& role, const std::vector<Answer>& answers);

}  // namespace rook::mapper::trial
