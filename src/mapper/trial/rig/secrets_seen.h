#pragma once

#include <string>
#include <vector>

#include "trial/rig/answer.h"

namespace rook::mapper::trial {

// The tokens and cookies in an exchange. The engine knows only those that a model already captures,
// and a trial meets them before that. What stands in `model_text` came from the repo, and is left.
std::vector<std::string> secrets_seen(const Answer& answer, const std::string& model_text);

}  // namespace rook::mapper::trial
