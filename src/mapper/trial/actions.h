#pragma once

#include "trial/access/recruiter.h"
#include "trial/ledger.h"

namespace rook::mapper::trial {

// Sends the script, whose last call is of an action that has not been accepted yet, and repairs
// the action and its choice of role from the refusals. True if it works now.
bool attempt(Ledger& ledger, Recruiter& recruiter, const Script& script);

// Attempts each open action whose requirements can be made, again as more can be.
void try_actions(Ledger& ledger, Recruiter& recruiter);

// Takes in an action that the script's last call got accepted: corrects its captures, makes sure
// that it can be repeated, and tries the readers of what it makes.
void adopt(Ledger& ledger, const Script& script, const Answer& answer);

// The answer to the action in place of the script's last call, before anything is captured from
// it. Empty if it could not be sent.
std::optional<Answer> send_version(Ledger& ledger, model::DraftAction version, const Script& script,
                                   bool fresh_actors = false);

}  // namespace rook::mapper::trial
