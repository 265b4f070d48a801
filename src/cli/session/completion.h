#pragma once

#include <string>

#include "session/words.h"

namespace rook::cli {

// The commands, options, counterexamples, rules or paths that start with `partial` and make sense
// after `before`, sorted. A folder ends in a slash.
Words completions(Words before, const std::string& partial);

}  // namespace rook::cli
