#pragma once

#include "trial/access/recruiter.h"
#include "trial/ledger.h"

// The stages that follow the first try of each action.
namespace rook::mapper::trial {

// Looks for a state in which each refused action is accepted. True if it found any.
bool seek_states(Ledger& ledger, Recruiter& recruiter);

// Asks the agent for other bodies, and keeps those that are accepted. True if there was one.
bool consult_agent(Ledger& ledger, Recruiter& recruiter);

// Likewise for a role whose set-up fails.
bool consult_agent(Ledger& ledger, model::DraftRole& role, const std::string& fault);

// Gives each role that signs up a reader of the page on which its actors' own amounts move.
void find_own_pages(Ledger& ledger);

// Runs the working actions with all readers, in many states, to find what would make a search's
// sequences inconclusive.
void rehearse(Ledger& ledger);

// Narrows the ranges of which nearly every value is refused.
void narrow_ranges(Ledger& ledger);

// Takes roles that are shut out off each action, and sets `owner: self` where others are.
void learn_permissions(Ledger& ledger);

// Writes what was learned into the mapping.
Mapping conclude(Ledger& ledger, const Recruiter& recruiter, Mapping mapping);

}  // namespace rook::mapper::trial
