#pragma once

#include <string>
#include <vector>

#include "rook/survey/survey.h"

// What the app's source gives away about the values that it wants.
namespace rook::mapper::trial {

// The words that a field is compared with or chosen from: `role in ("clerk", "manager")`.
std::vector<std::string> words_compared_with(const std::vector<SourceFile>& files,
                                             const std::string& field);
// The names of headers that may carry a credential, such as X-Api-Key.
std::vector<std::string> credential_headers(const survey::Survey& survey);

}  // namespace rook::mapper::trial
