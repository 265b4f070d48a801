#include "description/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "description/pattern.h"

namespace rook::mapper {
namespace {

using model::Param;
using openapi::Schema;

constexpr Vocabulary money_words =
    "amount price cost cent total subtotal balance fee budget salary wage payment deposit credit "
    "debit money fare charge tip bid premium principal fund reserve increment payout overdraft";
constexpr Vocabulary supply_words = "stock capacity inventory copy available quota onhand supply";
constexpr Vocabulary count_words =
    "quantity qty count seat unit guest people person night ticket use redemption share slot";

// What a field of some name usually holds.
struct Usual {
  Vocabulary words;
  std::int64_t low;
  std::int64_t high;
  // A declared maximum up to this is the range's end, since limits often hide just below it.
  std::int64_t reach;
  bool is_positive;
};

constexpr std::array<Usual, 16> usuals{{
    {"id page offset skip index version", 1, 3, 3, false},
    {"delta adjustment", -10, 10, 100, false},
    {"percent percentage pct", 1, 100, 100, true},
    {"rating star score priority level", 1, 5, 100, true},
    {"year", 2020, 2030, 0, false},
    {"age", 18, 80, 150, true},
    {"lat latitude lon lng longitude", -60, 60, 180, false},
    {"starthour fromhour", 8, 16, 24, false},
    {"endhour tohour untilhour", 9, 18, 24, false},
    {"second ttl timeout", 60, 3600, 3600, true},
    {"minute duration", 15, 120, 1440, true},
    {"cent", 1, 100'000, 10'000'000, true},
    {money_words, 1, 5000, 1'000'000, true},
    {supply_words, 1, 20, 1000, true},
    {count_words, 1, 10, 1000, true},
    {"point limit value weight", 1, 500, 100'000, true},
}};
constexpr Usual anything{"", 1, 20, 1000, true};

const Usual& usual_for(const Words& name) {
  // The last word says most: a "ticket_price" is a price.
  for (const auto& words : {name.empty() ? name : Words{name.back()}, name}) {
    const auto found =
        std::ranges::find_if(usuals, [&](const Usual& each) { return has_any(words, each.words); });
    if (found != usuals.end()) return *found;
  }
  return anything;
}

// The limits of a machine's integer or float say nothing about the business.
std::optional<Number> meant(const std::optional<Number>& bound) {
  return bound && bound->abs() < 2'000'000'000 ? bound : std::nullopt;
}

struct Bounds {
  std::optional<Number> least;
  std::optional<Number> most;
};

// Inclusive, and multiples of `unit`.
Bounds bounds_of(const Schema& schema, const Number& unit) {
  Bounds bounds;
  if (const auto minimum = meant(schema.minimum)) {
    const auto units = *minimum / unit;
    bounds.least = (schema.excludes_minimum ? units.floor() + 1 : units.ceil()) * unit;
  }
  if (const auto maximum = meant(schema.maximum)) {
    const auto units = *maximum / unit;
    bounds.most = (schema.excludes_maximum ? units.ceil() - 1 : units.floor()) * unit;
  }
  return bounds;
}

void set_range(Param& param, const Usual& usual, const Bounds& bounds) {
  const auto& [least, most] = bounds;
  const Number span = usual.high - usual.low;
  param.low = usual.low;
  if (least && *least > param.low) param.low = *least;
  if (least && least->sign() != 0 && *least < param.low) {
    param.low = std::max(*least, Number(usual.reach == 0 ? usual.low : -usual.high));
  }
  param.high = param.low >= usual.high ? param.low + span : Number(usual.high);
  if (most && (*most < param.high || *most <= usual.reach)) param.high = *most;
  if (param.low >= param.high) {
    param.low =
        std::min(param.high, std::max(least.value_or(param.high - span), param.high - span));
  }
}

void add_edges(Param& param, const Usual& usual, const Bounds& bounds) {
  const auto add = [&](const Number& edge) {
    const bool is_new = std::ranges::count(param.edges, Value(edge)) == 0;
    if (is_new && !param.in_range(edge)) param.edges.emplace_back(edge);
  };
  const bool is_positive = usual.is_positive || (bounds.least && bounds.least->sign() >= 0);
  if (is_positive) add(0);
  if (is_positive) add(-1);
  if (bounds.least && bounds.least->sign() != 0) add(*bounds.least - param.unit());
  if (bounds.most) add(*bounds.most + param.unit());
}

Param ranged_param(const std::string& name, const Schema& schema, int places) {
  Param param{.name = name,
              .kind = places == 0 ? Param::Kind::integer : Param::Kind::decimal,
              .places = places};
  const auto& usual = usual_for(stems_of(name));
  const auto bounds = bounds_of(schema, param.unit());
  set_range(param, usual, bounds);
  add_edges(param, usual, bounds);
  return param;
}

int places_for(const Words& name, const Schema& schema) {
  constexpr int most_places = 8;
  if (schema.type == Schema::Type::integer) return 0;
  for (int places = 0; schema.multiple_of && places <= most_places; ++places) {
    if ((*schema.multiple_of * Number::power_of_ten(places)).is_integer()) return places;
  }
  if (schema.maximum && *schema.maximum - schema.minimum.value_or(0) <= 1) return 2;
  const bool in_cents = has_any(name, "cent") || mentions(schema.description, "incent minorunit");
  return is_money(name) && !in_cents ? 2 : 0;
}

// For a `multipleOf` that no param can step by: the param counts the steps.
Value in_steps(const std::string& name, const Schema& schema, Params& params) {
  const auto& step = *schema.multiple_of;
  const auto [least, most] = bounds_of(schema, step);
  const auto low = least && least->sign() > 0 ? *least / step : Number(1);
  const auto high = most ? std::min(*most / step, low + 19) : low + 19;
  const auto steps = params.add(integer_param(name, std::min(low, high), high, {low - 1}));
  return template_of(fmt::format("{} * {}", steps, step.to_string()));
}

// How many places the pattern, or else the example, asks for; nothing if it is not a number's.
std::optional<int> places_in_text(const Words& name, const Schema& schema) {
  const auto allows = [&](const char* text) {
    return pattern_matches(schema.pattern, text).value_or(true);
  };
  const bool is_number = is_among(schema.format, "decimal money number double float int64 int32");
  const bool is_named = !name.empty() && is_quantity({name.back()});
  const bool only_decimals = allows("12.50") && !allows("12") && !allows("a") && !allows("1.2.3");
  if (!is_number && !is_named && !only_decimals) return std::nullopt;

  const auto example = schema.example.value_or(Value());
  const bool is_whole = schema.format.starts_with("int") || has_any(name, "cent") ||
                        (is_named && !is_money(name) && !is_number);
  if (example.is_text() && !Number::parse(example.as_text())) return std::nullopt;
  if (!is_whole && allows("12.50")) return 2;
  if (allows("12")) return 0;
  if (allows("12.50")) return 2;
  return std::nullopt;
}

}  // namespace

bool is_money(const Words& name) {
  return has_any(name, "cent") || usual_for(name).words == money_words;
}

bool is_quantity(const Words& name) {
  return has_any(name, money_words) || has_any(name, supply_words) || has_any(name, "quantity qty");
}

Value number_value(const std::string& name, const Schema& schema, Params& params) {
  const int places = places_for(stems_of(name), schema);
  const auto step = meant(schema.multiple_of);
  if (step && *step > Number::power_of_ten(-places)) return in_steps(name, schema, params);
  return params.add_value(ranged_param(name, schema, places));
}

std::optional<Value> number_as_text(const std::string& name, const Schema& schema, Params& params) {
  const auto places = places_in_text(stems_of(name), schema);
  if (!places) return std::nullopt;
  const auto number = params.add(ranged_param(name, schema, *places));
  return template_of(fmt::format("fixed({}, {})", number, *places));
}

}  // namespace rook::mapper
