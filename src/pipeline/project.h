#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>

#include "rook/app/launcher.h"
#include "rook/engine/context.h"
#include "rook/engine/target.h"
#include "rook/pipeline/pipeline.h"

namespace rook::pipeline {

// A repo with its model and, once opened, its running app.
class Project {
 public:
  // Checks all that can be checked without the app.
  explicit Project(const ProjectOptions& options);

  const std::filesystem::path& repo() const { return options_.repo; }
  const model::Model& model() const { return model_; }
  engine::Context& context() { return context_; }
  bool starts_app() const { return !endpoint_; }

  // Copies the repo, sets the app up and starts it; or attaches to the one at --base-url.
  void open_app(const Listener& listener);
  engine::Target& target() { return *target_; }
  std::unique_ptr<app::Instance> start_another(const std::stop_token& cancel);

  // Where the project's commands run: the workspace, or the repo itself under --base-url.
  const std::filesystem::path& working_copy() const;
  // What they run with.
  Environment environment() const;

 private:
  app::Recipe make_recipe() const;

  ProjectOptions options_;
  std::optional<http::Endpoint> endpoint_;
  model::Model model_;
  engine::Context context_;
  std::optional<app::Recipe> recipe_;
  std::unique_ptr<app::Workspace> workspace_;
  std::unique_ptr<app::Launcher> launcher_;
  std::unique_ptr<engine::Target> target_;
};

}  // namespace rook::pipeline
