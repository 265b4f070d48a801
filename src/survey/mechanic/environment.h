#pragma once

#include <string>

#include "mechanic/plan.h"
#include "mechanic/project.h"

// Values for the app's environment variables. None of them leads to another server.
namespace rook::survey {

// For those that would be missed only once the app is running, such as a key that signs tokens.
void supply_quiet_settings(const Project& project, Plan& plan);
// For one that the app has asked for. False if it must name a database server.
bool supply_setting(const Project& project, Plan& plan, const std::string& name);

}  // namespace rook::survey
