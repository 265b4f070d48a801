#include "branch_name.h"

#include <fmt/format.h>

#include <algorithm>

namespace rook::ship {
namespace {

bool is_numbered(const std::string& branch, const std::string& stem) {
  const std::size_t start = stem.size() + 1;
  return branch.starts_with(stem + '-') && branch.size() > start &&
         branch.find_first_not_of("0123456789", start) == std::string::npos;
}

}  // namespace

std::string without_slashes(std::string name) {
  std::ranges::replace(name, '/', '-');
  return name;
}

bool is_named_after(const std::string& branch, const std::string& wanted) {
  const std::string flat = without_slashes(wanted);
  return branch == wanted || branch == flat || is_numbered(branch, wanted) ||
         is_numbered(branch, flat);
}

bool is_blocked(const std::string& name, const std::vector<std::string>& taken) {
  return std::ranges::any_of(taken, [&](const std::string& other) {
    return other == name || other.starts_with(name + '/') || name.starts_with(other + '/');
  });
}

std::string first_free_name(const std::string& wanted, const std::vector<std::string>& taken) {
  const auto is_its_folder = [&](const std::string& other) {
    return wanted.starts_with(other + '/');
  };
  const std::string stem =
      std::ranges::any_of(taken, is_its_folder) ? without_slashes(wanted) : wanted;
  std::string name = stem;
  for (int number = 2; is_blocked(name, taken); ++number)
    name = fmt::format("{}-{}", stem, number);
  return name;
}

}  // namespace rook::ship
