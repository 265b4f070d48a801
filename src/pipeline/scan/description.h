#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/value/value.h"

// What the adapter says of a Python module.
namespace rook::pipeline {

struct FunctionDescription {
  std::string name;
  int line = 0;
  std::optional<std::string> why_skipped;
  Value params;                      // As under an action in rook.yaml.
  std::vector<Value::Map> examples;  // Arguments to try first.
};

struct ModuleDescription {
  std::string file;  // Relative to the repo.
  std::vector<FunctionDescription> functions;
};

ModuleDescription read_module_description(const Value& answer);

}  // namespace rook::pipeline
