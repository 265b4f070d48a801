#pragma once

#include <map>
#include <string>
#include <vector>

#include "rook/survey/survey.h"

namespace rook::mapper::source {

// The functions, types and validation schemas of an app, by name. Each reaches as far as its
// indentation does, which holds in any language whose code is formatted.
class Definitions {
 public:
  explicit Definitions(const survey::Survey& survey);

  // The route's handler, and the functions and schemas that it uses.
  std::string code_behind(const survey::Route& route) const;
  // Empty if there is no such type.
  std::string type_named(const std::string& name) const;

 private:
  struct Definition {
    std::string file;
    std::string text;
    bool is_type = false;
  };

  const Definition* find(const std::string& name, const std::string& file) const;

  const survey::Survey& survey_;
  std::map<std::string, std::vector<Definition>> by_name_;
};

}  // namespace rook::mapper::source
