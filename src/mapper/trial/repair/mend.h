#pragma once

#include <functional>
#include <optional>

#include "trial/repair/remedies.h"

namespace rook::mapper::trial {

// Sends one version of an action. Empty if it could not be sent.
using Sender = std::function<std::optional<Answer>(const model::DraftAction&)>;

struct Mended {
  model::DraftAction action;
  Answer answer;
};

// Tries remedies until the action is accepted. Failing that, it gives the version that came
// furthest for certain.
Mended mend(Mended refused, const Sender& send, const Hints& hints);

// For a request that was accepted once: its refusal is taken to mean that some value is in use,
// whatever it says.
Mended mend_duplicate(Mended refused, const Sender& send, const Hints& hints);

// The action as a model has it: equal for versions that are the same.
std::string outline(const model::DraftAction& action);

}  // namespace rook::mapper::trial
