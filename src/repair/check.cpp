#include "rook/repair/check.h"

#include <array>

namespace rook::repair {

int number_of(Check::Kind kind) {
  return static_cast<int>(kind) + 1;
}

std::string_view to_string(Check::Kind kind) {
  constexpr std::array names{"replay", "project_tests", "regression_test", "fresh_search"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view to_string(Check::Result result) {
  constexpr std::array names{"passed", "failed", "could_not_run", "not_reached"};
  return names[static_cast<std::size_t>(result)];
}

std::string_view title_of(Check::Kind kind) {
  constexpr std::array titles{"Exact replay", "Project's tests", "Regression test", "Fresh search"};
  return titles[static_cast<std::size_t>(kind)];
}

}  // namespace rook::repair
