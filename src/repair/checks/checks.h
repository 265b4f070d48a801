#pragma once

#include "checks/baseline.h"

// The four checks, one in each file.
namespace rook::repair {

struct Trial {
  const Workshop& workshop;
  const Case& subject;
  Baseline& before;
  Rig& after;
};

Check check_replay(const Trial& trial);
Check check_project_tests(const Trial& trial);
Check check_regression_test(const Trial& trial);
// It adds the rules that it finds broken with the patch and without it to `open_rules`.
Check check_fresh_search(const Trial& trial, const Budget& budget,
                         std::vector<std::string>& open_rules);

// What check_project_tests() makes of its two runs.
Check compare_test_runs(const TestRun& before, const TestRun& after);

}  // namespace rook::repair
