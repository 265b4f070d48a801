#pragma once

#include "rook/pipeline/outcome.h"

namespace rook::report {

// As they appear in report.json.
Value to_value(const repair::Diagnosis& diagnosis);
Value to_value(const repair::Check& check);
Value to_value(const pipeline::Fix& fix);

}  // namespace rook::report
