#include <fmt/format.h>

#include "evaluator.h"
#include "rook/support/text.h"

namespace rook::expr {
namespace {

// A part of a computed value would go when the slot is next used, so it takes the slot over.
const Value* outlive(const Value* part, const Value* whole, Value& slot) {
  if (part == nullptr || whole != &slot) return part;
  Value copy = *part;
  return &(slot = std::move(copy));
}

std::string hint_for_fieldless(const Value& target, std::string_view field) {
  if (target.is_null()) return "test for null first, as in x != null && ...";
  if (field == "length" || field == "size") return "write size(x)";
  if (target.is_list()) return "take one item, as in list[0], or all, as in list.map(x, ...)";
  return {};
}

}  // namespace

const Value* Evaluator::field(const Node& node, Value& slot) {
  const Value* target = evaluate(node.children[0], slot);
  if (target == nullptr) return nullptr;
  if (node.kind == Node::Kind::has && target->is_map()) {
    return boolean(target->find(node.name) != nullptr);
  }
  return outlive(field_of(node, *target, node.name), target, slot);
}

const Value* Evaluator::index(const Node& node, Value& slot) {
  const Value* target = evaluate(node.children[0], slot);
  if (target == nullptr) return nullptr;
  Value key_slot;
  const Value* key = evaluate(node.children[1], key_slot);
  if (key == nullptr) return nullptr;

  if (target->is_list()) return outlive(item_of(node, *target, *key), target, slot);
  if (key->is_text()) {
    if (!charge(node, cost_of_bytes(key->as_text().size()))) return nullptr;
    return outlive(field_of(node, *target, key->as_text()), target, slot);
  }
  if (target->is_map()) return fail_on_key(node.children[1], *key);
  return fail(node, "cannot take an item of " + subject(node.children[0], *target),
              target->is_text() ? "write text.substring(start, end)" : "");
}

const Value* Evaluator::field_of(const Node& node, const Value& target, const std::string& name) {
  if (const Value* value = target.find(name)) return value;
  const Node& target_node = node.children[0];
  if (!target.is_map()) {
    return fail(node, fmt::format("{} has no field '{}'", subject(target_node, target), name),
                hint_for_fieldless(target, name));
  }
  fail(node, fmt::format("{} has no field '{}'", source_of(target_node), name));
  failure_->offset =
      node.kind == Node::Kind::index ? node.children[1].begin : node.end - name.size();
  failure_->searched_map = target;
  failure_->missing_field = name;
  return nullptr;
}

const Value* Evaluator::item_of(const Node& node, const Value& list, const Value& position) {
  const Node& position_node = node.children[1];
  if (!position.is_number() || !position.as_number().is_integer()) {
    return fail(position_node,
                fmt::format("{} is a list, so its index must be a whole number, not {}",
                            source_of(node.children[0]), subject(position_node, position)));
  }
  const auto& items = list.as_list();
  const auto index = position.as_number().to_int().value_or(-1);
  if (index >= 0 && index < std::ssize(items)) return &items[static_cast<std::size_t>(index)];
  return fail(position_node,
              fmt::format("index {} is out of range: {} has {}", subject(position_node, position),
                          source_of(node.children[0]), counted(items.size(), "item")),
              "the first item is [0], and last(list) is the last");
}

std::nullptr_t Evaluator::fail_on_key(const Node& key_node, const Value& key) {
  return fail(key_node, "a map's keys are text, not " + subject(key_node, key),
              key.is_number() ? fmt::format("write string({})", source_of(key_node)) : "");
}

}  // namespace rook::expr
