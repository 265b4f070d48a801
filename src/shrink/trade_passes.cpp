#include <algorithm>

#include "edits.h"
#include "passes.h"

// A step can often go if a value elsewhere makes up for it: two deposits are one larger deposit,
// and one booking fewer fills a smaller room.
namespace rook::shrink {
namespace {

using model::Sequence;

// What the dropped call added or used up.
std::vector<Number> amounts_of(const model::Call& call) {
  std::vector<Number> amounts;
  for (const auto& [name, value] : call.params) {
    if (value.is_number() && value.as_number() != 0) amounts.push_back(value.as_number());
  }
  if (amounts.empty()) amounts.emplace_back(1);
  return amounts;
}

std::vector<Value> substitutes(const model::Param& param, const Value& current,
                               const std::vector<Number>& amounts) {
  if (param.kind == model::Param::Kind::choice) return param.choices;
  if (!param.is_numeric() || !current.is_number()) return {};
  std::vector<Value> values;
  for (const Number& amount : amounts) {
    values.emplace_back(std::min(current.as_number() + amount, param.high));
    values.emplace_back(current.as_number() - amount);
  }
  values.emplace_back(param.high);
  return values;
}

bool trade(Shrinker& shrinker, const Sequence& rest, const model::Call& dropped) {
  const auto values = values_in(shrinker.model(), rest);
  const auto amounts = amounts_of(dropped);
  Sequence all_highest = rest;
  Sequence own_highest = rest;
  for (const ValuePlace& place : values) {
    const Value& current = value_at(rest, place);
    for (const Value& value : substitutes(*place.param, current, amounts)) {
      if (value == current || !place.param->in_range(value)) continue;
      Sequence changed = rest;
      set_value(changed, place, value);
      if (shrinker.consider(std::move(changed))) return true;
    }
    if (!is_plain_number(rest, place)) continue;
    set_value(all_highest, place, place.param->high);
    if (call_at(rest, place.place)->action == dropped.action) {
      set_value(own_highest, place, place.param->high);
    }
  }
  return shrinker.consider(own_highest) || shrinker.consider(all_highest);
}

}  // namespace

void trade_step_for_value(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  const auto places = places_in(best);
  for (const Place& place : places) {
    const model::Call* dropped = call_at(best, place);
    if (dropped == nullptr || place.step + 1 == best.size()) continue;
    const Sequence rest = without_orphans(shrinker.model(), without(best, {place}));
    // With the step that breaks the rule gone too, no value will help.
    if (rest.empty() || fingerprint({rest.back()}) != fingerprint({best.back()})) continue;
    if (trade(shrinker, rest, *dropped)) return;
  }
}

}  // namespace rook::shrink
