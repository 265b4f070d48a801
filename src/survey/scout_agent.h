#pragma once

#include "rook/survey/survey.h"

namespace rook::survey {

// Asks an agent for what the survey lacks, and keeps only what the files bear out.
void improve_survey(Survey& survey, agent::Agent& agent);

}  // namespace rook::survey
