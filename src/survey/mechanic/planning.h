#pragma once

#include <string>

#include "mechanic/plan.h"
#include "mechanic/project.h"

namespace rook::survey {

// The first plan for an app.
Plan make_plan(const Project& project);

// Each fills in what is particular to its language.
void plan_python(const Project& project, Plan& plan);
void plan_node(const Project& project, Plan& plan);
void plan_go(const Project& project, Plan& plan);
void plan_spring(const Project& project, Plan& plan);
// Adds what a Procfile or a Dockerfile says.
void plan_deployment(const Project& project, Plan& plan);

// The web command of the Procfile in a folder, else that of its Dockerfile; empty if none.
std::string deployed_command(const Survey& survey, const std::string& folder);

}  // namespace rook::survey
