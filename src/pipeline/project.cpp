#include "project.h"

#include <fmt/format.h>

namespace rook::pipeline {

Project::Project(Site& site, model::Model model)
    : site_(site), model_(std::move(model)), context_(model_, current_environment(), starts_app()) {
  if (starts_app() && model_.app.start.source().empty()) {
    throw Error(fmt::format("{} does not say how to start the app", model_.source.name),
                "Add `app.start`, or start the app yourself and pass --base-url.");
  }
}

void Project::open_app(const Listener& listener) {
  app_ = site_.open(model_, context_.secrets, listener);
}

Environment model_variables() {
  Environment variables = current_environment();
  std::erase_if(variables, [](const auto& entry) { return !entry.first.starts_with("ROOK_ENV_"); });
  return variables;
}

}  // namespace rook::pipeline
