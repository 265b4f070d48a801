#pragma once

#include <string>

#include "rook/evidence/counterexample.h"

namespace rook::repair {

// The steps and why the rule is false, as plain lines: for a prompt, a commit or a pull request.
std::string tell_steps(const evidence::Counterexample& counterexample);
// The rule's id, words and expressions.
std::string tell_rule(const model::Rule& rule);

}  // namespace rook::repair
