#pragma once

#include "rook/survey/survey.h"

namespace rook::survey {

// A survey with the repo's own files listed and, within the budgets, read. Nothing else is set.
Survey take_inventory(const std::filesystem::path& repo);

// Higher for a source file whose name promises routes or business logic.
int promise_of(const std::string& name);

}  // namespace rook::survey
