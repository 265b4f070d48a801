#pragma once

#include <functional>
#include <optional>
#include <string>

#include "rook/app/start_error.h"
#include "rook/model/draft.h"
#include "rook/survey/survey.h"

// The Mechanic: how to set up, start and test the app.
namespace rook::survey {

// The best guess, without running anything. Throws Error, with the lines to write in its hint, for
// a repo with no HTTP app, with several, or with one that needs a database server.
model::DraftApp guess_app(const Survey& survey);

struct Garage {
  // Sets the app up and starts it. Gives the failure, with the end of the log in its hint. After a
  // success the app stays up.
  std::function<std::optional<app::StartError>(const model::DraftApp&)> start;
  // The status of a GET on the app that is up, or 0.
  std::function<int(const std::string& path)> status_of;
  std::function<void(const std::string&)> notice;
};

// Tries guesses, learning from each failure, until the app is up. Throws as guess_app does, and if
// none works. The agent may be null.
model::DraftApp prove_app(const Survey& survey, const Garage& garage, agent::Agent* agent);

}  // namespace rook::survey
