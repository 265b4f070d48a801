#include "review/canonical.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "rook/expr/ast.h"
#include "rook/value/json.h"

namespace rook::lawmaker {
namespace {

using expr::Node;
using expr::Operation;

std::string negated(const std::string& condition) {
  return condition.starts_with('!') ? condition.substr(1) : "!" + condition;
}

std::string call(std::string_view name, const std::vector<std::string>& operands) {
  return fmt::format("{}({})", name, fmt::join(operands, ","));
}

std::string canonical_binary(const Node& node, std::vector<std::string> operands) {
  switch (node.operation) {
    case Operation::less:
      return call("<", operands);
    case Operation::greater_or_equal:
      return negated(call("<", operands));
    case Operation::greater:
      return call("<", {operands[1], operands[0]});
    case Operation::less_or_equal:
      return negated(call("<", {operands[1], operands[0]}));
    case Operation::not_equal:
      std::ranges::sort(operands);
      return negated(call("==", operands));
    case Operation::equal:
    case Operation::logical_and:
    case Operation::logical_or:
    case Operation::add:
    case Operation::multiply:
      std::ranges::sort(operands);
      return call(node.name, operands);
    default:
      return call(node.name, operands);
  }
}

void collect_parts(const Node& node, std::set<std::string>& parts) {
  if (node.operation != Operation::logical_and) {
    parts.insert(canonical(node));
    return;
  }
  for (const Node& child : node.children) {
    collect_parts(child, parts);
  }
}

// The conditions that must all be true.
std::set<std::string> parts_of(const std::optional<expr::Expression>& expression) {
  std::set<std::string> parts;
  if (expression) collect_parts(expression->root(), parts);
  return parts;
}

bool is_in_scope_of(const model::Rule& rule, const model::Rule& earlier) {
  if (rule.kind == model::RuleKind::state) return rule.scope == earlier.scope;
  return std::ranges::all_of(rule.scope, [&](const auto& name) { return earlier.covers(name); });
}

}  // namespace

std::string canonical(const Node& node) {
  if (node.kind == Node::Kind::literal) return to_json(node.value);
  std::vector<std::string> operands;
  std::ranges::transform(node.children, std::back_inserter(operands), canonical);
  if (node.operation == Operation::logical_not) return negated(operands.front());
  if (node.kind == Node::Kind::binary) return canonical_binary(node, std::move(operands));
  if (node.kind == Node::Kind::call && node.name == "number") return operands.front();
  return call(fmt::format("{}:{}:{}", static_cast<int>(node.kind), node.name, node.variable),
              operands);
}

bool repeats(const model::Rule& rule, const model::Rule& earlier) {
  return rule.kind == earlier.kind && rule.builtin == earlier.builtin &&
         is_in_scope_of(rule, earlier) &&
         std::ranges::includes(parts_of(rule.when), parts_of(earlier.when)) &&
         std::ranges::includes(parts_of(earlier.check), parts_of(rule.check));
}

}  // namespace rook::lawmaker
