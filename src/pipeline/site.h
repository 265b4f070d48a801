#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "rook/app/launcher.h"
#include "rook/engine/target.h"
#include "rook/pipeline/options.h"
#include "rook/pipeline/user.h"
#include "rook/support/descriptor.h"

namespace rook::pipeline {

struct RunningApp {
  std::unique_ptr<app::Launcher> launcher;  // Null under --base-url.
  std::unique_ptr<engine::Target> target;

  void stop();
};

// Where one command's app runs: in a workspace and a sandbox, or at --base-url. Its steps share the
// workspace, so what is set up for one serves the next.
class Site {
 public:
  // Throws Error for a repo that is no folder, or a URL that is not loopback.
  Site(ProjectOptions options, User* user);

  const ProjectOptions& options() const { return options_; }
  bool starts_app() const { return !endpoint_; }

  // Copies a file that rook wrote in the repo after the workspace was made.
  void add_to_workspace(const std::filesystem::path& relative) const;

  // One setting of the model's `app` section, filled in.
  std::string render(const model::Model& model, const expr::Template& setting) const;
  // Throws Error if there is no sandbox, and no consent to go without.
  app::Sandbox choose_sandbox(const std::string& image);
  // The name of the user's agent, or "none". They are asked at most once.
  std::string choose_agent(const std::optional<std::string>& flag);
  // The model's `app` section, filled in, with its sandbox. It adds the secrets that it uses.
  app::Recipe recipe_for(const model::Model& model, Secrets& secrets);
  // Sets the app up, unless that was last done in the same way, and starts it; or attaches to the
  // one at --base-url. `secrets` must outlive the result.
  RunningApp open(const model::Model& model, Secrets& secrets, const Listener& listener);

 private:
  ProjectOptions options_;
  User* user_;
  std::optional<http::Endpoint> endpoint_;
  bool may_go_without_sandbox_;
  Descriptor held_repo_;  // Against `rook clean`, if it is a clone.
  std::unique_ptr<app::Workspace> workspace_;
  std::string last_setup_;
  std::optional<std::string> agent_name_;
};

}  // namespace rook::pipeline
