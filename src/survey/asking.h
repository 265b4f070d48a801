#pragma once

#include <string>
#include <string_view>

#include "rook/survey/survey.h"

// What the Scout's and the Mechanic's questions to an agent share.
namespace rook::survey {

// The repo's files, one a line, as far as a modest budget reaches.
std::string list_for_prompt(const Survey& survey);

// Parts of an answer. One that is missing, or of another kind, is empty or zero.
std::string text_at(const Value& map, std::string_view key);
int number_at(const Value& map, std::string_view key);

}  // namespace rook::survey
