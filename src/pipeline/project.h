#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "rook/engine/context.h"
#include "rook/pipeline/pipeline.h"
#include "site.h"

namespace rook::pipeline {

// A repo with its model and, once opened, its running app.
class Project {
 public:
  // Checks all that can be checked without the app.
  Project(Site& site, model::Model model);

  const std::filesystem::path& repo() const { return site_.options().repo; }
  const Site& site() const { return site_; }
  Site& site() { return site_; }
  const model::Model& model() const { return model_; }
  engine::Context& context() { return context_; }
  bool starts_app() const { return site_.starts_app(); }

  void open_app(const Listener& listener);
  void close_app() { app_.stop(); }
  engine::Target& target() { return *app_.target; }
  // Null under --base-url.
  app::Launcher* launcher() { return app_.launcher.get(); }

 private:
  Site& site_;
  model::Model model_;
  engine::Context context_;
  RunningApp app_;
};

// The values behind the model's `env.NAME`, which a regression test needs as rook does.
Environment model_variables();

}  // namespace rook::pipeline
