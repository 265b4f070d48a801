#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rook::repair {

// One of the engine's four checks of a patch. Nothing in it is secret.
struct Check {
  enum class Kind : std::uint8_t { replay, project_tests, regression_test, fresh_search };
  enum class Result : std::uint8_t {
    passed,
    failed,
    could_not_run,
    not_reached,  // An earlier check had failed.
  };

  Kind kind = Kind::replay;
  Result result = Result::not_reached;
  std::string summary;   // One line: "held in 10 of 10 replays".
  std::string evidence;  // Why it did not pass: steps, or the end of a test's output.
};

inline constexpr int check_count = 4;

// From 1.
int number_of(Check::Kind kind);
// As in report.json: "project_tests", "could_not_run".
std::string_view to_string(Check::Kind kind);
std::string_view to_string(Check::Result result);
// For people: "Project's tests".
std::string_view title_of(Check::Kind kind);

}  // namespace rook::repair
