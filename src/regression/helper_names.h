#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rook::regression {

// How the helper offers one of the expression language's functions or macros.
struct HelperFunction {
  std::string_view in_expression;
  std::string_view in_helper;
  bool is_predicate = false;  // It gives one of the language's own booleans.
};

// Throws Error if the helper has no such function.
const HelperFunction& find_helper_function(std::string_view name);

// Everything that a test may import from the helper; functions are in snake_case.
const std::vector<std::string>& helper_names();

}  // namespace rook::regression
