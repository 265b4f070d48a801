#pragma once

#include <string>

#include "rook/pipeline/outcome.h"

namespace rook::report {

// The text of report.json, for a project at the top of its repository.
std::string render_json(const pipeline::RunOutcome& outcome);

// As they appear in it.
Value to_value(const repair::Diagnosis& diagnosis);
Value to_value(const repair::Check& check);
Value to_value(const pipeline::Fix& fix);

}  // namespace rook::report
