#pragma once

#include "markup.h"
#include "rook/evidence/counterexample.h"

namespace rook::report {

// A finding's steps as HTML, each with the state after it.
Markup render_timeline(const evidence::Counterexample& counterexample);

// What a step made or changed, with the rest folded away. Both map names to entities.
Markup render_state(const Value& before, const Value& after);

}  // namespace rook::report
