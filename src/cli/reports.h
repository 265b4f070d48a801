#pragma once

#include "terminal.h"

namespace rook::cli {

// Writes the report files, if --ci or --report-dir asks for them, and says where.
void write_reports(const Arguments& arguments, const pipeline::RunOutcome& outcome,
                   Terminal& terminal);

}  // namespace rook::cli
