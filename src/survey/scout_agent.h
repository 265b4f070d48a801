#pragma once

#include "rook/survey/survey.h"

namespace rook::survey {

// Asks an agent for what the survey lacks, and keeps only what the files bear out.
void improve_survey(Survey& survey, agent::Agent& agent);

// For prompts: the repo's files, one a line, as far as a modest budget reaches.
std::string list_for_prompt(const Survey& survey);

}  // namespace rook::survey
