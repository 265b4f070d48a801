#pragma once

#include "rook/report/report.h"
#include "terminal.h"

namespace rook::cli {

// Comes first in a command that is to write reports, since it may fail or be killed before it does.
void withdraw_earlier_reports(const Arguments& arguments);

// Writes the report files, if --ci or --report-dir asks for them, and says where.
void write_reports(const Arguments& arguments, const pipeline::RunOutcome& outcome,
                   Terminal& terminal);

std::filesystem::path report_folder(const Arguments& arguments);

// Writes them whether asked or not; on GitHub, also the annotations and the step's summary.
void publish(const report::Report& report, const std::filesystem::path& folder, Terminal& terminal);

}  // namespace rook::cli
