#include "apps/package_json.h"

#include <algorithm>
#include <array>

#include "apps/apps.h"
#include "reading/words.h"
#include "rook/value/json.h"

namespace rook::survey {
namespace {

constexpr std::array<std::string_view, 2> dependency_sections{"dependencies", "devDependencies"};

std::string text_in(const Value* map, std::string_view key) {
  const Value* value = map == nullptr ? nullptr : map->find(key);
  return value != nullptr && value->is_text() ? value->as_text() : "";
}

}  // namespace

PackageJson::PackageJson(const Survey& survey, const std::string& folder)
    : document_(
          try_parse_json(text_of(survey, in_folder(folder, "package.json"))).value_or(Value())) {}

std::string PackageJson::field(std::string_view name) const {
  return text_in(&document_, name);
}

std::string PackageJson::member(std::string_view section, std::string_view name) const {
  return text_in(document_.find(section), name);
}

bool PackageJson::depends_on(std::string_view package) const {
  return std::ranges::any_of(dependency_sections, [&](std::string_view section) {
    return !member(section, package).empty();
  });
}

bool PackageJson::has_dependencies() const {
  return std::ranges::any_of(dependency_sections, [&](std::string_view section) {
    const Value* packages = document_.find(section);
    return packages != nullptr && packages->is_map() && !packages->as_map().empty();
  });
}

}  // namespace rook::survey
