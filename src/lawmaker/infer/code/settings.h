#pragma once

#include "infer/code/listing.h"

namespace rook::lawmaker::infer {

// Whether a condition in the statement is one of the app's settings: nothing in it can differ from
// one request to the next.
bool is_setting(Tokens condition, const Statement& statement);

}  // namespace rook::lawmaker::infer
