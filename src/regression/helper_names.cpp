#include "helper_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rook/support/error.h"
#include "words.h"

namespace rook::regression {
namespace {

// None is named like one of Python's built-in functions.
constexpr auto functions = std::to_array<HelperFunction>({
    {"all", "every", true},
    {"exists", "some", true},
    {"exists_one", "exactly_one", true},
    {"filter", "filtered"},
    {"map", "mapped"},
    {"size", "size"},
    {"contains", "contains", true},
    {"startsWith", "starts_with", true},
    {"endsWith", "ends_with", true},
    {"matches", "matches", true},
    {"lowerAscii", "lower_ascii"},
    {"upperAscii", "upper_ascii"},
    {"trim", "trim"},
    {"split", "split"},
    {"join", "join"},
    {"replace", "replace"},
    {"substring", "substring"},
    {"string", "string"},
    {"int", "integer"},
    {"number", "number"},
    {"sum", "sum_of"},
    {"min", "smallest"},
    {"max", "largest"},
    {"first", "first"},
    {"last", "last"},
    {"distinct", "distinct"},
    {"sorted", "in_order"},
    {"abs", "absolute"},
    {"floor", "floor"},
    {"ceil", "ceil"},
    {"round", "rounded"},
    {"fixed", "fixed"},
    {"extract", "extract"},
    {"base64", "to_base64"},
    {"date", "date"},
    {"datetime", "date_time"},
    {"seconds", "seconds"},
});

constexpr std::string_view other_names =
    "exact truth has at is_null all_of any_of map_of text path action request explain listing "
    "replay run_as_script negate plus minus times divided_by remainder equal less_than at_most "
    "greater_than at_least is_in App Role Actor Read Readers Request Link Upload Check EachEntity "
    "EachStep ServerErrors Changes ChangesIfRefused SerialOrders";

}  // namespace

const HelperFunction& find_helper_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &HelperFunction::in_expression);
  if (found == functions.end()) {
    throw Error(fmt::format("a regression test cannot use the function {}()", name));
  }
  return *found;
}

const std::vector<std::string>& helper_names() {
  static const std::vector<std::string> names = [] {
    auto all = split_words(other_names);
    for (const HelperFunction& function : functions) {
      all.emplace_back(function.in_helper);
    }
    return all;
  }();
  return names;
}

}  // namespace rook::regression
