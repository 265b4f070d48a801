#pragma once

#include <string>
#include <vector>

#include "rook/pipeline/user.h"
#include "rook/report/style.h"

// The Understand and Rules steps as lines for people. Each result ends in a newline.
namespace rook::report {

std::string render_notice(const std::string& text, const Style& style);
std::string render_survey(const survey::Survey& survey, const Style& style);
std::string render_mapping(const pipeline::Mapped& mapped, const Style& style);

std::string render_objections(const std::vector<lawmaker::Verdict>& verdicts, const Style& style);
std::string render_question(const pipeline::RuleQuestion& question, const Style& style);
std::string render_saved_rules(const pipeline::RulesSaved& saved, const Style& style);

}  // namespace rook::report
