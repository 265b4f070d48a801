#pragma once

#include <string>
#include <vector>

#include "reading/codebase.h"
#include "rook/survey/survey.h"

// Where an app's API description is.
namespace rook::survey {

// By their content. The likeliest comes first: one within `app_folder`, and before the files that
// it refers to.
std::vector<std::string> find_description_files(const Survey& survey,
                                                const std::string& app_folder);

// Paths that the source names, then the defaults of the libraries that it uses. Needs the routes.
std::vector<std::string> find_served_descriptions(const Survey& survey, const Codebase& codebase);

}  // namespace rook::survey
