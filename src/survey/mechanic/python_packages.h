#pragma once

#include <string>

#include "mechanic/plan.h"
#include "mechanic/project.h"

namespace rook::survey {

// From the repo's lock file or list; without one, from what the code imports.
void plan_python_install(const Project& project, Plan& plan);
// Adds a package, unless the repo lists it.
void require_package(const Project& project, Plan& plan, const std::string& package);
// "PyYAML" for "yaml".
std::string package_for_module(const std::string& module);

}  // namespace rook::survey
