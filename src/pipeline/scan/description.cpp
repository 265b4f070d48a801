#include "description.h"

#include "function_model.h"
#include "rook/value/fields.h"

namespace rook::pipeline {
namespace {

std::optional<std::string> why_no_model(const FunctionDescription& function) {
  try {
    model_of_function(function.name, function.params, {});
    return std::nullopt;
  } catch (const SourceError& error) {
    return error.diagnostics().front().message;
  }
}

FunctionDescription read_function(const Value& entry) {
  FunctionDescription function{.name = text_in(entry, "name"),
                               .line = static_cast<int>(count_in(entry, "line")),
                               .params = map_in(entry, "params")};
  for (const Value& arguments : list_in(entry, "examples")) {
    if (arguments.is_map()) function.examples.push_back(arguments.as_map());
  }
  const std::string reason = text_in(entry, "skipped");
  function.why_skipped = reason.empty() ? why_no_model(function) : reason;
  return function;
}

}  // namespace

ModuleDescription read_module_description(const Value& answer) {
  ModuleDescription description{.file = text_in(answer, "file")};
  for (const Value& entry : list_in(answer, "functions")) {
    description.functions.push_back(read_function(entry));
  }
  return description;
}

}  // namespace rook::pipeline
