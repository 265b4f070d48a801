#pragma once

#include <string>
#include <string_view>

#include "rook/survey/survey.h"
#include "rook/value/value.h"

namespace rook::survey {

// The package.json in a folder. One that is missing or broken says nothing.
class PackageJson {
 public:
  PackageJson(const Survey& survey, const std::string& folder);

  std::string field(std::string_view name) const;
  std::string script(std::string_view name) const { return member("scripts", name); }
  std::string engine(std::string_view name) const { return member("engines", name); }
  bool depends_on(std::string_view package) const;
  bool has_dependencies() const;
  bool has_workspaces() const { return document_.find("workspaces") != nullptr; }

 private:
  std::string member(std::string_view section, std::string_view name) const;

  Value document_;
};

}  // namespace rook::survey
