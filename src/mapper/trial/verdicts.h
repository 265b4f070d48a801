#pragma once

#include <map>
#include <string>

#include "trial/ledger.h"

namespace rook::mapper::trial {

// Why each action that a search should not send is of no use. Those that are kept though they only
// ever failed get a comment and a note.
std::map<std::string, std::string> judge_actions(Ledger& ledger);

// Takes out the actions and readers that keep the draft from loading, or that need an unset
// variable, and says why for each.
std::map<std::string, std::string> make_loadable(model::Draft& draft);

}  // namespace rook::mapper::trial
