#pragma once

#include <optional>
#include <string>

#include "mechanic/plan.h"
#include "mechanic/project.h"
#include "mechanic/storage.h"
#include "rook/app/start_error.h"

// What a failed try teaches.
namespace rook::survey {

struct Lesson {
  std::string change;  // What the plan now does differently; empty if there is nothing left to try.
  std::optional<DatabaseServer> database;  // The app cannot start without it.
};

Lesson learn(const Project& project, const app::StartError& error, Plan& plan);

}  // namespace rook::survey
