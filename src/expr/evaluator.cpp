#include "evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "functions/function.h"
#include "rook/support/text.h"
#include "show.h"

namespace rook::expr {
namespace {

// A name that is cut short, or has lost its first word, is too far off for a spelling check.
std::string suggest_field(const std::string& missing, const std::vector<std::string>& fields) {
  constexpr std::size_t min_telling_length = 3;
  auto hint = suggest(missing, fields);
  if (hint.starts_with("did you mean") || missing.size() < min_telling_length) return hint;
  const auto longer = std::ranges::find_if(fields, [&](const std::string& field) {
    return field.starts_with(missing) || field.ends_with(missing);
  });
  return longer == fields.end() ? hint : fmt::format("did you mean '{}'?", *longer);
}

}  // namespace

std::size_t cost_of_arithmetic(const Number& left, const Number& right) {
  // Reducing a long fraction takes quadratic time.
  const auto bytes = left.extra_bytes() + right.extra_bytes();
  return bytes + bytes * bytes / 64;
}

const Value* Evaluator::evaluate(const Node& node, Value& slot) {
  if (!charge(node, 1)) return nullptr;
  switch (node.kind) {
    case Node::Kind::literal:
      return &node.value;
    case Node::Kind::name:
      return look_up(node);
    case Node::Kind::list:
      return node.value.is_list() ? &node.value : build_list(node, slot);
    case Node::Kind::map:
      return build_map(node, slot);
    case Node::Kind::field:
    case Node::Kind::has:
      return field(node, slot);
    case Node::Kind::index:
      return index(node, slot);
    case Node::Kind::unary:
      return unary(node, slot);
    case Node::Kind::binary:
      return binary(node, slot);
    case Node::Kind::call:
      return call(node, slot);
    case Node::Kind::macro:
      return macro(node, slot);
    case Node::Kind::conditional:
      break;
  }
  const auto condition = test(node.children[0]);
  return condition ? evaluate(node.children[*condition ? 1 : 2], slot) : nullptr;
}

std::optional<bool> Evaluator::test(const Node& node) {
  Value slot;
  const Value* value = evaluate(node, slot);
  if (value == nullptr) return std::nullopt;
  if (value->is_bool()) return value->as_bool();
  fail(node, "expected true or false, but got " + subject(node, *value),
       "compare it with something, as in x != null or x > 0");
  return std::nullopt;
}

const Value* Evaluator::look_up(const Node& node) {
  for (const Variable* variable = variables_; variable != nullptr; variable = variable->outer_) {
    if (variable->name_ == node.name) return &variable->value_;
  }
  if (const Value* value = scope_.find(node.name)) return value;
  return fail(node, fmt::format("unknown name '{}'", node.name),
              suggest(node.name, scope_.names()));
}

const Value* Evaluator::build_list(const Node& node, Value& slot) {
  Value::List items;
  items.reserve(node.children.size());
  for (const Node& child : node.children) {
    const Value* item = evaluate(child, slot);
    if (item == nullptr || !charge(node, cost_of_bytes(item->weight()))) return nullptr;
    items.push_back(*item);
  }
  return &(slot = std::move(items));
}

const Value* Evaluator::build_map(const Node& node, Value& slot) {
  Value::Map entries;
  Value key_slot;
  for (std::size_t position = 0; position < node.children.size(); position += 2) {
    const Value* key = evaluate(node.children[position], key_slot);
    if (key == nullptr) return nullptr;
    if (!key->is_text()) return fail_on_key(node.children[position], *key);
    const Value* value = evaluate(node.children[position + 1], slot);
    if (value == nullptr) return nullptr;
    if (!charge(node, cost_of_bytes(key->weight() + value->weight()))) return nullptr;
    entries.emplace_back(key->as_text(), *value);
  }
  const auto written = entries.size();
  slot = std::move(entries);
  if (slot.as_map().size() != written) return fail(node, source_of(node) + " repeats a key");
  return &slot;
}

const Value* Evaluator::call(const Node& node, Value& slot) {
  std::array<Value, Call::max_arguments> slots;
  Call::Arguments arguments{};
  for (std::size_t position = 0; position < node.children.size(); ++position) {
    arguments.at(position) = evaluate(node.children[position], slots.at(position));
    if (arguments.at(position) == nullptr) return nullptr;
  }
  return Call(*this, node, arguments, slot).run();
}

bool Evaluator::charge(const Node& node, std::size_t cost) {
  if (exhausted_) return false;
  if (cost <= budget_) {
    budget_ -= cost;
    return true;
  }
  fail(node, "the expression reached the cost limit at " + source_of(node),
       "it visits or builds too much data; filter lists before looping over them twice");
  exhausted_ = true;
  return false;
}

std::nullptr_t Evaluator::fail(const Node& node, std::string message, std::string hint) {
  // An ignored failure is work too.
  budget_ -= std::min(budget_, message.size());
  failure_ = Failure{.message = std::move(message), .offset = node.begin, .hint = std::move(hint)};
  return nullptr;
}

ExpressionError Evaluator::error() const {
  const Failure& failure = failure_.value();
  if (!failure.searched_map.is_map()) return {failure.message, failure.offset, failure.hint};
  std::vector<std::string> fields;
  for (const auto& entry : failure.searched_map.as_map()) {
    fields.push_back(entry.first);
  }
  return {failure.message, failure.offset, suggest_field(failure.missing_field, fields)};
}

std::string Evaluator::source_of(const Node& node) const {
  return show_source(source_, node);
}

std::string Evaluator::subject(const Node& node, const Value& value) const {
  return show_with_source(source_, node, value);
}

const Value* Evaluator::boolean(bool truth) {
  static const Value yes = true;
  static const Value no = false;
  return truth ? &yes : &no;
}

}  // namespace rook::expr
