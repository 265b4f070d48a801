#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "rook/support/process.h"

namespace rook::repair {

// What one run of a project's tests printed. Runners differ in how much they tell.
struct TestRun {
  std::optional<int> exit_code;  // Empty if it ran out of time.
  std::multiset<std::string> passed;
  std::multiset<std::string> failed;
  std::optional<std::size_t> passed_count;  // Empty if the runner does not say.
  std::string last_lines;

  bool succeeded() const { return exit_code == 0; }
};

// A script that runs the command, asks the runners that can be asked to name each test, and prints
// only what read_test_run() needs, since rook keeps only the end of a long output.
std::string listing_results(const std::string& command);
TestRun read_test_run(const CommandResult& result);

}  // namespace rook::repair
