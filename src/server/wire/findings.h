#pragma once

#include "rook/pipeline/outcome.h"
#include "rook/value/value.h"

// Findings and their fixes as openapi.json describes them.
namespace rook::server {

Value finding_value(const pipeline::Finding& finding);
// What a replay did, as a counterexample; null if it did nothing.
Value seen_value(const evidence::Counterexample& stored, const evidence::Replay& replay);
Value diagnosis_value(const repair::Diagnosis& diagnosis);
Value check_value(const repair::Check& check);
Value fix_value(const pipeline::Fix& fix);

}  // namespace rook::server
