#pragma once

#include "rook/pipeline/outcome.h"
#include "rook/value/value.h"

// Findings as openapi.json describes them.
namespace rook::server {

Value finding_value(const pipeline::Finding& finding);
// What a replay did, as a counterexample; null if it did nothing.
Value seen_value(const evidence::Counterexample& stored, const evidence::Replay& replay);

}  // namespace rook::server
