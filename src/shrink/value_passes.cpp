#include <algorithm>
#include <functional>

#include "edits.h"
#include "passes.h"

namespace rook::shrink {
namespace {

using model::Sequence;
using Kind = model::Param::Kind;

Number offset_of(const Sequence& sequence, const ValuePlace& place) {
  return value_at(sequence, place).as_number() - place.param->simplest().as_number();
}

std::vector<ValuePlace> numbers_in(const Shrinker& shrinker) {
  auto numbers = values_in(shrinker.model(), shrinker.best());
  std::erase_if(numbers,
                [&](const ValuePlace& place) { return !is_plain_number(shrinker.best(), place); });
  return numbers;
}

std::vector<ValuePlace> numbers_to_lower(const Shrinker& shrinker) {
  auto numbers = numbers_in(shrinker);
  std::erase_if(numbers,
                [&](const ValuePlace& place) { return offset_of(shrinker.best(), place) == 0; });
  return numbers;
}

// Finds the least count below `failing` that still breaks the rule. The first few are tried one by
// one, as the likeliest, and since a bug of rounding may skip any number of them.
bool find_least(Number failing, const std::function<bool(const Number&)>& breaks) {
  constexpr std::int64_t tried_in_turn = 4;
  for (std::int64_t count = 0; count < tried_in_turn && Number(count) < failing; ++count) {
    if (breaks(count)) return true;
  }
  Number passing = tried_in_turn - 1;
  if (failing - passing <= 1) return false;
  // If one and two less both pass, the value is at its threshold, and bisecting would find nothing.
  if (breaks(failing - 1)) {
    failing = failing - 1;
  } else if (breaks(failing - 2)) {
    failing = failing - 2;
  } else {
    return breaks((failing / 2).floor()) || breaks((failing / 10).floor());
  }
  while (failing - passing > 1) {
    const Number middle = ((passing + failing) / 2).floor();
    (breaks(middle) ? failing : passing) = middle;
  }
  return true;
}

// Moves all these numbers towards their simplest by the same amount.
bool lower_together(Shrinker& shrinker, const std::vector<ValuePlace>& places) {
  const Sequence base = shrinker.best();
  Number unit;
  Number room = offset_of(base, places.front()).abs();
  for (const ValuePlace& place : places) {
    unit = std::max(unit, place.param->unit());
    room = std::min(room, offset_of(base, place).abs());
  }
  const Number units = (room / unit).floor();
  return find_least(units, [&](const Number& left) {
    Sequence lowered = base;
    for (const ValuePlace& place : places) {
      const Number shift = (units - left) * unit * offset_of(base, place).sign();
      set_value(lowered, place, value_at(base, place).as_number() - shift);
    }
    return shrinker.consider(std::move(lowered));
  });
}

bool try_value(Shrinker& shrinker, const Sequence& base, const std::vector<ValuePlace>& places,
               const Value& value) {
  Sequence changed = base;
  for (const ValuePlace& place : places) {
    const bool is_edge = std::ranges::count(place.param->edges, value) > 0;
    if (!place.param->in_range(value) && !is_edge) return false;
    set_value(changed, place, value);
  }
  return shrinker.consider(std::move(changed));
}

bool lower_text(Shrinker& shrinker, const std::vector<ValuePlace>& places) {
  const Sequence base = shrinker.best();
  const Number shortest = places.front().param->low;
  const Number length = static_cast<std::int64_t>(value_at(base, places.front()).as_text().size());
  const auto try_letter = [&](char letter) {
    return find_least(length - shortest + 1, [&](const Number& extra) {
      std::string text(static_cast<std::size_t>(*(shortest + extra).to_int()), 'a');
      if (!text.empty()) text.back() = letter;
      return try_value(shrinker, base, places, text);
    });
  };
  // A text may only have to differ from another.
  return try_letter('a') || try_letter('b');
}

// Lowers values that are all the same, and keeps them so.
bool lower(Shrinker& shrinker, const std::vector<ValuePlace>& places) {
  const Sequence base = shrinker.best();
  const model::Param& param = *places.front().param;
  const Value& current = value_at(base, places.front());
  const auto works = [&](const Value& value) { return try_value(shrinker, base, places, value); };
  if (works(param.simplest())) return true;

  const auto is_number = [&](const ValuePlace& place) { return is_plain_number(base, place); };
  if (std::ranges::all_of(places, is_number)) return lower_together(shrinker, places);
  if (param.kind == Kind::text && param.in_range(current)) return lower_text(shrinker, places);
  // An edge gives way to any value in range, and then to an earlier edge.
  if (param.is_numeric() && (works(param.high) || works(param.low))) return true;
  return std::ranges::any_of(param.choices, works) || std::ranges::any_of(param.edges, works);
}

Sequence simplified(Sequence sequence, const std::vector<ValuePlace>& places) {
  for (const ValuePlace& place : places) {
    set_value(sequence, place, place.param->simplest());
  }
  return sequence;
}

}  // namespace

void simplify_all_values(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  if (shrinker.consider(simplified(best, values_in(shrinker.model(), best)))) return;
  shrinker.consider(simplified(best, numbers_in(shrinker)));
}

void lower_equal_values(Shrinker& shrinker) {
  for (std::size_t index = 0;; ++index) {
    auto values = values_in(shrinker.model(), shrinker.best());
    if (index >= values.size()) return;
    const Value value = value_at(shrinker.best(), values[index]);
    std::erase_if(
        values, [&](const ValuePlace& place) { return value_at(shrinker.best(), place) != value; });
    if (values.size() > 1) lower(shrinker, values);
  }
}

void lower_each_value(Shrinker& shrinker) {
  // From the end: what is spent has to come down before what it is spent from can.
  for (std::size_t index = values_in(shrinker.model(), shrinker.best()).size(); index-- > 0;) {
    const auto values = values_in(shrinker.model(), shrinker.best());
    if (index < values.size()) lower(shrinker, {values[index]});
  }
}

void lower_pairs(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  const auto numbers = numbers_to_lower(shrinker);
  if (numbers.size() > 2 && lower_together(shrinker, numbers)) return;
  for (auto first = numbers.begin(); first != numbers.end(); ++first) {
    for (auto second = first + 1; second != numbers.end(); ++second) {
      if (lower_together(shrinker, {*first, *second})) return;
      if (shrinker.consider(simplified(best, {*first, *second}))) return;
    }
  }
  // Where only their sum matters, the earlier number gives what it can to the later.
  for (const ValuePlace& giver : numbers) {
    for (const ValuePlace& taker : numbers_in(shrinker)) {
      if (taker.param != giver.param || taker.place.step <= giver.place.step) continue;
      const Number taken = value_at(best, taker).as_number();
      const Number moved = std::min(offset_of(best, giver), taker.param->high - taken);
      if (moved <= 0) continue;
      Sequence shifted = best;
      set_value(shifted, giver, value_at(best, giver).as_number() - moved);
      set_value(shifted, taker, taken + moved);
      if (shrinker.consider(std::move(shifted))) return;
    }
  }
}

// Numbers that must fit each other may have no way down but all at once.
void try_small_values(Shrinker& shrinker) {
  constexpr std::int64_t largest_offset = 12;
  const Sequence best = shrinker.best();
  const auto numbers = numbers_to_lower(shrinker);
  const Sequence floor = simplified(best, numbers);
  for (std::int64_t offset = 1; offset <= largest_offset; ++offset) {
    for (const ValuePlace& place : numbers) {
      const Number value = place.param->simplest().as_number() + place.param->unit() * offset;
      if (offset <= 3 && try_value(shrinker, floor, {place}, value)) return;
      if (try_value(shrinker, best, {place}, value)) return;
    }
  }
  for (const std::int64_t divisor : {10, 2, 3}) {
    Sequence scaled = best;
    for (const ValuePlace& place : numbers) {
      const Number unit = place.param->unit();
      const Number value = (value_at(best, place).as_number() / divisor / unit).ceil() * unit;
      if (place.param->in_range(value)) set_value(scaled, place, value);
    }
    if (shrinker.consider(std::move(scaled))) return;
  }
}

}  // namespace rook::shrink
