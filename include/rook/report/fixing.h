#pragma once

#include <string>
#include <vector>

#include "rook/pipeline/events.h"
#include "rook/report/text.h"

// The Fix and Ship steps as lines for people. Each result ends in a newline.
namespace rook::report {

std::string render_diagnosis(const pipeline::Diagnosed& event, const Style& style);
std::string render_diff(const std::string& diff, const Style& style);
std::string render_refusal(const std::vector<std::string>& reasons, const Style& style);
std::string render_check(const repair::Check& check, const Style& style);
std::string render_fix(const pipeline::Fix& fix, const Invocation& invocation, const Style& style);

}  // namespace rook::report
