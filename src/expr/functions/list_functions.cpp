#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "compare.h"
#include "evaluator.h"
#include "functions/function.h"
#include "rook/support/text.h"
#include "show.h"

namespace rook::expr {
namespace {

constexpr const char* convert_hint = "for example: list.map(x, number(x))";

std::nullptr_t refuse_empty(Call& call) {
  return call.needs(0, "at least one item", "test size(list) > 0 first");
}

// Every pair is checked, in effect, so that a failure does not depend on how a sort goes about it.
bool check_orderable(Call& call) {
  if (!call.charge_bytes(call.value(0).weight())) return false;
  const auto& items = call.list(0);
  const auto first_numeric = std::ranges::find_if(items, is_numeric_text);
  const auto witness = first_numeric == items.end() ? items.begin() : first_numeric;
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (item == witness || check_order(*witness, *item)) continue;
    const auto pair = fmt::format("cannot compare {} with {}", show(*witness), show(*item));
    if (numeric_text_among(*witness, *item) == nullptr) {
      call.fail_in(0, pair);
    } else {
      call.fail_in(0, pair + " without number()", convert_hint);
    }
    return false;
  }
  return true;
}

// For items that passed check_orderable.
bool is_less(const Value& left, const Value& right) {
  if (left.is_number()) return left.as_number() < right.as_number();
  if (left.is_text()) return left.as_text() < right.as_text();
  return !left.as_bool() && right.as_bool();
}

std::size_t hash_of(const Value& value) {
  constexpr std::size_t multiplier = 1'000'003;
  const std::hash<std::string> hash_text;
  if (value.is_text()) return hash_text(value.as_text());
  if (value.is_number()) return hash_text(value.as_number().to_string());
  if (value.is_bool()) return value.as_bool() ? 1 : 2;
  std::size_t hash = 0;
  if (value.is_list()) {
    for (const Value& item : value.as_list()) {
      hash = hash * multiplier + hash_of(item) + 1;
    }
  } else if (value.is_map()) {
    // A sum, since the order of keys does not count.
    for (const auto& [key, member] : value.as_map()) {
      hash += hash_text(key) * (2 * hash_of(member) + 1);
    }
  }
  return hash;
}

const Value* size(Call& call) {
  const Value& value = call.value(0);
  if (value.is_text()) return call.give(count_characters(value.as_text()));
  return call.give(value.is_list() ? value.as_list().size() : value.as_map().size());
}

const Value* sum(Call& call) {
  Number total;
  for (const Value& item : call.list(0)) {
    if (is_numeric_text(item)) {
      return call.fail_in(0, fmt::format("cannot add the text {} without number()", show(item)),
                          convert_hint);
    }
    if (!item.is_number()) return call.fail_in(0, "cannot add " + show(item));
    if (!call.charge(1 + cost_of_arithmetic(total, item.as_number()))) return nullptr;
    total = total + item.as_number();
  }
  return call.give(total);
}

const Value* min(Call& call) {
  if (call.list(0).empty()) return refuse_empty(call);
  if (!check_orderable(call)) return nullptr;
  return call.give(*std::ranges::min_element(call.list(0), is_less));
}

const Value* max(Call& call) {
  if (call.list(0).empty()) return refuse_empty(call);
  if (!check_orderable(call)) return nullptr;
  return call.give(*std::ranges::max_element(call.list(0), is_less));
}

const Value* first(Call& call) {
  return call.list(0).empty() ? refuse_empty(call) : call.give(call.list(0).front());
}

const Value* last(Call& call) {
  return call.list(0).empty() ? refuse_empty(call) : call.give(call.list(0).back());
}

const Value* sorted(Call& call) {
  const auto count = call.list(0).size();
  if (!check_orderable(call) || !call.charge(count * std::bit_width(count))) return nullptr;
  Value::List items = call.list(0);
  std::ranges::sort(items, is_less);
  return call.give(std::move(items));
}

const Value* distinct(Call& call) {
  if (!call.charge_bytes(call.value(0).weight())) return nullptr;
  const auto hash = [](const Value* value) { return hash_of(*value); };
  const auto equal = [](const Value* left, const Value* right) { return *left == *right; };
  std::unordered_set<const Value*, decltype(hash), decltype(equal)> seen(0, hash, equal);
  Value::List items;
  for (const Value& item : call.list(0)) {
    if (seen.insert(&item).second) items.push_back(item);
  }
  return call.give(std::move(items));
}

}  // namespace

std::vector<Function> list_functions() {
  return {
      {"size", "size(x)", size, {Parameter::sized}},
      {"sum", "sum(list), as in sum([a, b])", sum, {Parameter::list}},
      {"min", "min(list), as in min([a, b])", min, {Parameter::list}},
      {"max", "max(list), as in max([a, b])", max, {Parameter::list}},
      {"first", "first(list)", first, {Parameter::list}},
      {"last", "last(list)", last, {Parameter::list}},
      {"sorted", "sorted(list)", sorted, {Parameter::list}},
      {"distinct", "distinct(list)", distinct, {Parameter::list}},
  };
}

}  // namespace rook::expr
