#include <fmt/format.h>

#include <algorithm>

#include "compare.h"
#include "evaluator.h"
#include "show.h"

namespace rook::expr {
namespace {

bool satisfies(Operation operation, std::strong_ordering order) {
  switch (operation) {
    case Operation::less:
      return std::is_lt(order);
    case Operation::less_or_equal:
      return std::is_lteq(order);
    case Operation::greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

Number calculate(Operation operation, const Number& left, const Number& right) {
  switch (operation) {
    case Operation::add:
      return left + right;
    case Operation::subtract:
      return left - right;
    case Operation::multiply:
      return left * right;
    case Operation::divide:
      return left / right;
    default:
      return left % right;
  }
}

std::size_t cost_of_comparing(const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) {
    return cost_of_arithmetic(left.as_number(), right.as_number());
  }
  return cost_of_bytes(std::min(left.weight(), right.weight()));
}

std::string hint_for_arithmetic(const Node& node, const Value& left, const Value& right) {
  if (is_numeric_text(left) || is_numeric_text(right)) return "convert the text with number()";
  const bool joins_text = node.operation == Operation::add && (left.is_text() || right.is_text());
  return joins_text ? "to join it to text, convert it with string()" : "";
}

}  // namespace

const Value* Evaluator::unary(const Node& node, Value& slot) {
  const Node& operand = node.children[0];
  if (node.operation == Operation::logical_not) {
    const auto truth = test(operand);
    return truth ? boolean(!*truth) : nullptr;
  }
  const Value* value = evaluate(operand, slot);
  if (value == nullptr) return nullptr;
  if (!value->is_number()) {
    return fail(node, "cannot negate " + subject(operand, *value),
                hint_for_arithmetic(node, *value, *value));
  }
  if (!charge(node, cost_of_arithmetic(value->as_number(), 0))) return nullptr;
  return &(slot = -value->as_number());
}

const Value* Evaluator::binary(const Node& node, Value& slot) {
  if (node.operation == Operation::logical_and || node.operation == Operation::logical_or) {
    return logical(node);
  }
  Value left_slot;
  const Value* left = evaluate(node.children[0], left_slot);
  if (left == nullptr) return nullptr;
  Value right_slot;
  const Value* right = evaluate(node.children[1], right_slot);
  if (right == nullptr) return nullptr;

  switch (node.operation) {
    case Operation::equal:
    case Operation::not_equal:
      return equality(node, *left, *right);
    case Operation::less:
    case Operation::less_or_equal:
    case Operation::greater:
    case Operation::greater_or_equal:
      return ordering(node, *left, *right);
    case Operation::in:
      return membership(node, *left, *right);
    default:
      return arithmetic(node, *left, *right, slot);
  }
}

const Value* Evaluator::logical(const Node& node) {
  const bool deciding = node.operation == Operation::logical_or;
  const auto left = test(node.children[0]);
  if (left == deciding) return boolean(deciding);
  if (left.has_value()) {
    const auto right = test(node.children[1]);
    return right ? boolean(*right) : nullptr;
  }
  if (exhausted_) return nullptr;

  auto left_failure = std::exchange(failure_, std::nullopt);
  if (test(node.children[1]) == deciding) return boolean(deciding);
  if (!exhausted_) failure_ = std::move(left_failure);
  return nullptr;
}

const Value* Evaluator::equality(const Node& node, const Value& left, const Value& right) {
  if (!charge(node, cost_of_comparing(left, right))) return nullptr;
  const Equality result = check_equality(left, right);
  if (result.numeric_text != nullptr)
    return fail_to_compare(node, left, right, result.numeric_text);
  return boolean(result.equal == (node.operation == Operation::equal));
}

const Value* Evaluator::ordering(const Node& node, const Value& left, const Value& right) {
  if (!charge(node, cost_of_comparing(left, right))) return nullptr;
  const auto order = check_order(left, right);
  if (!order) return fail_to_compare(node, left, right, numeric_text_among(left, right));
  return boolean(satisfies(node.operation, *order));
}

const Value* Evaluator::membership(const Node& node, const Value& item, const Value& container) {
  if (container.is_map()) {
    if (!item.is_text()) return fail_on_key(node.children[0], item);
    if (!charge(node, cost_of_bytes(item.as_text().size()))) return nullptr;
    return boolean(container.find(item.as_text()) != nullptr);
  }
  if (!container.is_list()) {
    return fail(node, "'in' needs a list or a map, not " + subject(node.children[1], container),
                container.is_text() ? "write text.contains(part)" : "");
  }
  for (const Value& candidate : container.as_list()) {
    if (!charge(node, 1 + cost_of_comparing(item, candidate))) return nullptr;
    const Equality result = check_equality(item, candidate);
    if (result.equal) return boolean(true);
    if (result.numeric_text != nullptr) {
      return fail_to_compare(node, item, container, result.numeric_text);
    }
  }
  return boolean(false);
}

const Value* Evaluator::arithmetic(const Node& node, const Value& left, const Value& right,
                                   Value& slot) {
  if (node.operation == Operation::add && left.kind() == right.kind() &&
      (left.is_text() || left.is_list())) {
    return concatenate(node, left, right, slot);
  }
  if (!left.is_number() || !right.is_number()) {
    return fail(node,
                fmt::format("cannot apply '{}' to {} and {}", node.name,
                            subject(node.children[0], left), subject(node.children[1], right)),
                hint_for_arithmetic(node, left, right));
  }
  const bool divides =
      node.operation == Operation::divide || node.operation == Operation::remainder;
  if (divides && right.as_number().sign() == 0) {
    return fail(node, "division by zero in " + source_of(node));
  }
  if (!charge(node, cost_of_arithmetic(left.as_number(), right.as_number()))) return nullptr;
  return &(slot = calculate(node.operation, left.as_number(), right.as_number()));
}

const Value* Evaluator::concatenate(const Node& node, const Value& left, const Value& right,
                                    Value& slot) {
  if (!charge(node, cost_of_bytes(left.weight() + right.weight()))) return nullptr;
  if (left.is_text()) return &(slot = left.as_text() + right.as_text());
  Value::List items;
  items.reserve(left.as_list().size() + right.as_list().size());
  items.insert(items.end(), left.as_list().begin(), left.as_list().end());
  items.insert(items.end(), right.as_list().begin(), right.as_list().end());
  return &(slot = std::move(items));
}

std::nullptr_t Evaluator::fail_to_compare(const Node& node, const Value& left, const Value& right,
                                          const Value* numeric_text) {
  const auto operands = fmt::format("cannot compare {} with {}", subject(node.children[0], left),
                                    subject(node.children[1], right));
  if (numeric_text == nullptr) {
    return fail(node, operands,
                fmt::format("'{}' needs two numbers, two texts or two booleans", node.name));
  }
  return fail(
      node, fmt::format("{}: {} is text; convert it with number()", operands, show(*numeric_text)));
}

}  // namespace rook::expr
