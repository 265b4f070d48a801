#include "functions/function.h"

#include <fmt/format.h>

#include <algorithm>

#include "compare.h"
#include "evaluator.h"

namespace rook::expr {
namespace {

const std::vector<Function>& all_functions() {
  static const auto functions = [] {
    std::vector<Function> all;
    for (const auto& group :
         {list_functions(), text_functions(), number_functions(), time_functions()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return functions;
}

// What the parameter needs, if the value is not that; else null.
const char* unmet_need(Parameter parameter, const Value& value) {
  switch (parameter) {
    case Parameter::number:
      return value.is_number() ? nullptr : "a number";
    case Parameter::integer:
      return value.is_number() && value.as_number().to_int() ? nullptr : "a whole number";
    case Parameter::text:
    case Parameter::pattern:
      return value.is_text() ? nullptr : "text";
    case Parameter::list:
      return value.is_list() ? nullptr : "a list";
    case Parameter::number_or_text:
      return value.is_number() || value.is_text() ? nullptr : "a number or text";
    case Parameter::scalar:
      return value.is_number() || value.is_text() || value.is_bool()
                 ? nullptr
                 : "a number, a boolean or text";
    case Parameter::sized:
      break;
  }
  return value.is_text() || value.is_list() || value.is_map() ? nullptr : "text, a list or a map";
}

std::string hint_for(const Function& function, Parameter parameter, const Value& value) {
  const bool needs_number = parameter == Parameter::number || parameter == Parameter::integer;
  if (needs_number && is_numeric_text(value)) return "convert the text with number()";
  if (parameter == Parameter::text && value.is_number()) return "convert it with string()";
  if (function.name == "contains" && value.is_list()) return "write item in list";
  return {};
}

std::size_t cost_of_reading(const Value& value) {
  if (value.is_number()) return cost_of_arithmetic(value.as_number(), 0);
  return value.is_text() ? cost_of_bytes(value.as_text().size()) : 0;
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(all_functions(), name, &Function::name);
  return found == all_functions().end() ? nullptr : &*found;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Function& function : all_functions()) {
    names.emplace_back(function.name);
  }
  return names;
}

const Value* Call::run() {
  const Function& function = *node_.function;
  for (std::size_t position = 0; position < node_.children.size(); ++position) {
    const Parameter parameter = function.parameters[position];
    if (const char* need = unmet_need(parameter, value(position))) {
      return needs(position, need, hint_for(function, parameter, value(position)));
    }
    if (!charge(cost_of_reading(value(position)))) return nullptr;
  }
  return function.run(*this);
}

std::int64_t Call::integer_or(std::size_t position, std::int64_t fallback) const {
  return has_argument(position) ? number(position).to_int().value() : fallback;
}

std::int64_t Call::midnight() const {
  return evaluator_.scope().midnight();
}

bool Call::charge(std::size_t cost) {
  return evaluator_.charge(node_, cost);
}

bool Call::charge_bytes(std::size_t bytes) {
  return charge(cost_of_bytes(bytes));
}

const Value* Call::give(Value result) {
  if (!charge_bytes(result.weight())) return nullptr;
  return &(slot_ = std::move(result));
}

std::nullptr_t Call::needs(std::size_t position, std::string_view what, std::string hint) {
  const Node& argument = node_.children[position];
  return evaluator_.fail(argument,
                         fmt::format("{}() needs {}, not {}", node_.name, what,
                                     evaluator_.subject(argument, value(position))),
                         std::move(hint));
}

std::nullptr_t Call::fail_in(std::size_t position, std::string_view problem, std::string hint) {
  const Node& argument = node_.children[position];
  return evaluator_.fail(argument,
                         fmt::format("{}() {} in {}", node_.name, problem,
                                     evaluator_.subject(argument, value(position))),
                         std::move(hint));
}

}  // namespace rook::expr
