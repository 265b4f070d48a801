#pragma once

#include "rook/app/launcher.h"

namespace rook::pipeline {

// A copy of a repo in a sandbox, for code that is not the model's app.
struct SandboxedCopy {
  SandboxedCopy(const std::filesystem::path& repo, app::Recipe recipe)
      : workspace(repo, app::rook_home()), launcher(workspace, std::move(recipe), secrets) {}

  Secrets secrets;
  app::Workspace workspace;
  app::Launcher launcher;
};

}  // namespace rook::pipeline
