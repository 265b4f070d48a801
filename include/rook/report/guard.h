#pragma once

#include <string>
#include <vector>

#include "rook/pipeline/guard.h"
#include "rook/pipeline/scan.h"
#include "rook/report/text.h"

// Saved findings and scans as lines for people. Each result ends in a newline.
namespace rook::report {

std::string render_listing(const std::vector<pipeline::SavedFinding>& findings, const Style& style);
// How strong the evidence is, and what it does not prove.
std::string render_card(const pipeline::SavedFinding& finding, const Style& style);
std::string render_guard_verdict(const pipeline::RunOutcome& outcome, const Style& style);

std::string render_scan_summary(const pipeline::ScanOutcome& outcome, const Style& style);
std::string render_scan_verdict(const pipeline::ScanOutcome& outcome, const Invocation& invocation,
                                const Style& style);

}  // namespace rook::report
