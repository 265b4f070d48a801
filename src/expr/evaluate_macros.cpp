#include <fmt/format.h>

#include "evaluator.h"

namespace rook::expr {

const Value* Evaluator::evaluate_range(const Node& macro, Value& slot) {
  const Node& range_node = macro.children[0];
  const Value* range = evaluate(range_node, slot);
  if (range == nullptr || range->is_list()) return range;
  if (!range->is_map()) {
    return fail(range_node, fmt::format("{}() needs a list or a map, not {}", macro.name,
                                        subject(range_node, *range)));
  }
  Value::List keys;
  for (const auto& entry : range->as_map()) {
    keys.emplace_back(entry.first);
    if (!charge(macro, cost_of_bytes(keys.back().weight()))) return nullptr;
  }
  return &(slot = std::move(keys));
}

const Value* Evaluator::macro(const Node& node, Value& slot) {
  Value range_slot;
  const Value* range = evaluate_range(node, range_slot);
  if (range == nullptr) return nullptr;
  switch (node.operation) {
    case Operation::all:
    case Operation::exists:
      return quantify(node, range->as_list());
    case Operation::exists_one:
      return exists_one(node, range->as_list());
    default:
      return transform(node, range->as_list(), slot);
  }
}

const Value* Evaluator::quantify(const Node& node, const Value::List& items) {
  const bool deciding = node.operation == Operation::exists;
  std::optional<Failure> first_failure;
  for (const Value& item : items) {
    const Variable variable(*this, node.variable, item);
    const auto truth = test(node.children[1]);
    if (truth == deciding) return boolean(deciding);
    if (exhausted_) return nullptr;
    if (!truth.has_value() && !first_failure) first_failure.swap(failure_);
  }
  if (!first_failure) return boolean(!deciding);
  failure_ = std::move(first_failure);
  return nullptr;
}

const Value* Evaluator::exists_one(const Node& node, const Value::List& items) {
  std::size_t count = 0;
  for (const Value& item : items) {
    const Variable variable(*this, node.variable, item);
    const auto truth = test(node.children[1]);
    if (!truth.has_value()) return nullptr;
    if (*truth) ++count;
  }
  return boolean(count == 1);
}

// filter(x, test), map(x, result) and map(x, test, result).
const Value* Evaluator::transform(const Node& node, const Value::List& items, Value& slot) {
  const bool maps = node.operation == Operation::map;
  const bool filters = !maps || node.children.size() == 3;
  Value::List results;
  if (!filters) results.reserve(items.size());
  for (const Value& item : items) {
    const Variable variable(*this, node.variable, item);
    const auto wanted = filters ? test(node.children[1]) : true;
    if (!wanted.has_value()) return nullptr;
    if (!*wanted) continue;
    const Value* result = maps ? evaluate(node.children.back(), slot) : &item;
    if (result == nullptr || !charge(node, cost_of_bytes(result->weight()))) return nullptr;
    results.push_back(*result);
  }
  return &(slot = std::move(results));
}

}  // namespace rook::expr
