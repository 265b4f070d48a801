#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <string>

#include "rook/support/process.h"

namespace rook::test {

// Runs a script that must succeed, with git set apart from this machine's configuration.
inline std::string shell(const std::filesystem::path& folder, const std::string& script) {
  Environment environment = current_environment();
  environment["GIT_CONFIG_GLOBAL"] = "/dev/null";
  environment["GIT_CONFIG_NOSYSTEM"] = "1";
  for (const std::string role : {"AUTHOR", "COMMITTER"}) {
    environment["GIT_" + role + "_NAME"] = "Test";
    environment["GIT_" + role + "_EMAIL"] = "test@example.test";
  }
  const CommandResult result =
      run_command({"set -e; " + script, folder, environment}, std::chrono::seconds(120));
  INFO(script);
  INFO(result.output);
  REQUIRE(result.exit_code == 0);
  return result.output;
}

}  // namespace rook::test
