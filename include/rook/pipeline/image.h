#pragma once

#include <string>

#include "rook/pipeline/options.h"

namespace rook::pipeline {

// The container image that a run would use; empty if the project has no model, or that names none.
// Throws Error.
std::string find_image(const ProjectOptions& project);

}  // namespace rook::pipeline
