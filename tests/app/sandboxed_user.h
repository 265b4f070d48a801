#pragma once

#include <catch2/catch.hpp>

#include <cstdlib>
#include <optional>

#include "common/temp_dir.h"
#include "rook/app/launcher.h"
#include "rook/support/files.h"
#include "support/eventually.h"

namespace rook::test {

// A user with a home folder, a repo in it that holds app.py, and the system's programs alone.
class SandboxedUser {
 public:
  SandboxedUser() {
    for (const auto& [name, value] : original_) {
      if (name != "ROOK_TEST_IMAGE") ::unsetenv(name.c_str());
    }
    set("HOME", home);
    set("PATH", (home / "bin").string() + ":/usr/local/bin:/usr/bin:/bin");
    write_file(repo / "app.py", read_file(ROOK_SOURCE_DIR "/tests/app/app.py"));
    std::filesystem::create_directory(home / "bin");
    // So that no test reaches a real engine by accident.
    for (const auto* client : {"docker", "podman"}) {
      add_program(home / "bin" / client, "echo no engine >&2; exit 1");
    }
  }

  ~SandboxedUser() {
    ::clearenv();
    for (const auto& [name, value] : original_) {
      set(name, value);
    }
  }

  static void set(const std::string& name, const std::string& value) {
    ::setenv(name.c_str(), value.c_str(), 1);
  }

  static void add_to_path(const std::filesystem::path& folder) {
    set("PATH", folder.string() + ":" + current_environment().at("PATH"));
  }

  static void add_program(const std::filesystem::path& file, const std::string& script) {
    write_file(file, "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  }

  void start_stand_in_engine() {
    std::filesystem::remove(home / "bin/docker");
    std::filesystem::create_symlink(ROOK_SOURCE_DIR "/tests/app/stand_in/docker.py",
                                    home / "bin/docker");
    set("DOCKER_HOST", "unix://" + (folder_ / "engine").string());
    engine_.emplace(Command{"docker serve", "/", current_environment()});
    REQUIRE(eventually([&] { return !engine_->output().empty(); }));
    REQUIRE(engine_->output().starts_with("listening"));
  }

  // "docker" is the stand-in, unless ROOK_TEST_IMAGE names an image with Python for a real engine.
  void use(const std::string& kind) {
    const char* real_image = std::getenv("ROOK_TEST_IMAGE");
    if (kind == "docker" && real_image == nullptr) start_stand_in_engine();
    if (kind == "docker" && real_image != nullptr) std::filesystem::remove(home / "bin/docker");
    recipe.sandbox = app::choose_sandbox(kind, real_image != nullptr ? real_image : "host");
  }

  // Both are made at their first use, from the files and the recipe as they are then.
  app::Workspace& workspace() {
    if (!workspace_) workspace_.emplace(repo, rook_home);
    return *workspace_;
  }
  app::Launcher& launcher() {
    if (!launcher_) launcher_.emplace(workspace(), recipe, secrets_);
    return *launcher_;
  }

  std::string output_of(const std::string& script) {
    return launcher().run(script, {}, std::chrono::minutes(5)).output;
  }

 private:
  Environment original_ = current_environment();
  TempDir folder_;
  std::optional<Process> engine_;
  Secrets secrets_;
  std::optional<app::Workspace> workspace_;
  std::optional<app::Launcher> launcher_;

 public:
  std::filesystem::path home = folder_ / "a user's home";
  std::filesystem::path repo = home / "shop";
  std::filesystem::path rook_home = home / ".rook";
  app::Recipe recipe{.start = "python3 app.py", .ready_path = "/"};
};

inline std::string get(app::Instance& instance, const std::string& name,
                       std::chrono::milliseconds timeout = std::chrono::seconds(30)) {
  return instance.connect()->send({.method = "GET", .target = "/" + name}, timeout).body;
}

}  // namespace rook::test
