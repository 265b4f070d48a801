#pragma once

#include "onboarding/understand_step.h"

namespace rook::pipeline {

// Proposes rules, has them criticised and approved, and saves the model.
void settle_rules(Understanding& understanding, const Study& study);

}  // namespace rook::pipeline
