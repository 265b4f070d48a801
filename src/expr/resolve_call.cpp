#include "resolve_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiled_regex.h"
#include "functions/function.h"
#include "rook/expr/expression.h"
#include "rook/support/text.h"
#include "syntax_hints.h"

namespace rook::expr {
namespace {

struct Macro {
  std::string_view name;
  Operation operation;
  std::size_t max_expressions;
  std::string_view example;
};

constexpr auto macros = std::to_array<Macro>({
    {"all", Operation::all, 1, "items.all(i, i.qty > 0)"},
    {"exists", Operation::exists, 1, "items.exists(i, i.qty > 0)"},
    {"exists_one", Operation::exists_one, 1, "items.exists_one(i, i.qty > 0)"},
    {"filter", Operation::filter, 1, "items.filter(i, i.qty > 0)"},
    {"map", Operation::map, 2, "items.map(i, i.qty)"},
});

const Macro* find_macro(std::string_view name) {
  const auto* found = std::ranges::find(macros, name, &Macro::name);
  return found == macros.end() ? nullptr : found;
}

Node resolve_has(Node call, std::size_t name_offset, bool is_method) {
  if (is_method || call.children.size() != 1 || call.children[0].kind != Node::Kind::field) {
    throw ExpressionError("has() takes one field", name_offset,
                          "write has(order.coupon), or 'coupon' in order");
  }
  Node has = std::move(call.children[0]);
  has.kind = Node::Kind::has;
  has.begin = call.begin;
  has.end = call.end;
  return has;
}

Node resolve_macro(Node call, const Macro& macro, std::size_t name_offset, bool is_method) {
  auto& children = call.children;
  if (!is_method || children.size() < 3 || children.size() > 2 + macro.max_expressions ||
      children[1].kind != Node::Kind::name) {
    throw ExpressionError(
        fmt::format("{}() follows a list, and takes a name and an expression", macro.name),
        name_offset, fmt::format("for example: {}", macro.example));
  }
  call.kind = Node::Kind::macro;
  call.operation = macro.operation;
  call.variable = children[1].name;
  children.erase(children.begin() + 1);
  return call;
}

void compile_literal_pattern(Node& call) {
  const Node& pattern = call.children[1];
  if (pattern.kind != Node::Kind::literal || !pattern.value.is_text()) return;
  call.regex = std::make_shared<const Regex>(pattern.value.as_text());
  if (const auto problem = call.regex->problem()) {
    throw ExpressionError("invalid regular expression: " + *problem, pattern.begin,
                          "the syntax is RE2's, which has no look-around or back-references");
  }
}

}  // namespace

void check_callable(std::string_view name, std::size_t name_offset) {
  if (name == "has" || find_macro(name) != nullptr || find_function(name) != nullptr) return;
  auto hint = hint_for_foreign_function(name);
  if (hint.empty()) {
    auto names = function_names();
    names.emplace_back("has");
    for (const Macro& macro : macros) {
      names.emplace_back(macro.name);
    }
    hint = suggest(name, names);
  }
  throw ExpressionError(fmt::format("unknown function '{}'", name), name_offset, hint);
}

Node resolve_call(Node call, std::size_t name_offset, bool is_method) {
  if (call.name == "has") return resolve_has(std::move(call), name_offset, is_method);
  if (const Macro* macro = find_macro(call.name)) {
    return resolve_macro(std::move(call), *macro, name_offset, is_method);
  }

  const Function& function = *find_function(call.name);
  const auto count = call.children.size();
  const auto most = function.parameters.size();
  if (count > most || count < most - function.optional_count) {
    throw ExpressionError(fmt::format("wrong number of arguments for {}()", call.name), name_offset,
                          fmt::format("write {}", function.usage));
  }
  call.function = &function;
  if (most > 1 && function.parameters[1] == Parameter::pattern) compile_literal_pattern(call);
  return call;
}

}  // namespace rook::expr
