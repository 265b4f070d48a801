#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rook/model/model.h"
#include "rook/support/process.h"

namespace rook::regression {

enum class Runner : std::uint8_t { pytest, unittest, node, plain_python };

// The project's own test runner, judged from `app.test`, `app.start` and the repo's files.
Runner detect_runner(const model::Model& model, const std::filesystem::path& repo);

// What a test is written from. The rule breaks at the last step.
struct Subject {
  std::string cx_id;
  model::Rule rule;
  model::Sequence steps;
  // How often to run the steps before passing: above 1 where the break depends on chance.
  int attempts = 1;
  // Leaves that builtins must skip, like "order.updated_at" and "order.items[].id".
  std::vector<std::string> unstable_fields;
};

// A file for rook/regressions/.
struct File {
  std::string name;
  std::string content;
};

struct Test {
  Runner runner;
  File test;
  File helper;  // The same for every test of that language.
};

// Throws Error if the rule or the model cannot be put in that language.
Test write_test(const model::Model& model, const Subject& subject, Runner runner);

struct Trial {
  enum class Result : std::uint8_t { failed_on_assertion, passed, errored };

  Result result;
  std::string command;  // What a user would type in the repo to run the test.
  std::string output;   // Not yet redacted.
};

// Runs a script in a copy of the repo, with these variables added to its own.
using Shell = std::function<CommandResult(const std::string& script, const Environment& added,
                                          std::chrono::seconds timeout)>;

// Runs a test that is already saved under rook/regressions/, and leaves nothing else there.
// `environment` holds ROOK_ENV_* values, and ROOK_BASE_URL unless the test is to start the app.
Trial try_test(const model::Model& model, const Test& test, const Shell& shell,
               Environment environment);

}  // namespace rook::regression
