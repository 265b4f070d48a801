#pragma once

#include "rook/evidence/counterexample.h"

namespace rook::evidence {

// As they stand in a counterexample's file. Saved hashes are made from these, so a new field may
// appear only where it has other than its default value.
Value rule_value(const model::Rule& rule);
Value steps_value(const model::Sequence& steps);

}  // namespace rook::evidence
