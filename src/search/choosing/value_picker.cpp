#include "choosing/value_picker.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "rook/support/hash.h"

namespace rook::search {
namespace {

using Kind = model::Param::Kind;
using Source = ValuePicker::Source;

struct Leaning {
  Source source;
  double mixed;
  double small;
  double large;
  double exhausting;  // A factor on the others.
};

constexpr std::array<Leaning, 10> leanings{{
    {Source::simplest, 2, 8, 1, 1},
    {Source::small, 2, 5, 1, 0.5},
    {Source::highest, 1, 0.2, 3, 1},
    {Source::anywhere, 3, 0.3, 4, 1},
    {Source::round, 1, 0.2, 1, 0.5},
    {Source::read, 4, 3, 3, 4},
    {Source::beside_read, 1.5, 1, 1, 0.3},
    {Source::remainder, 1.5, 1, 1, 3},
    {Source::sent_before, 1.5, 1, 1, 1},
    {Source::edge, 1.2, 0.8, 0.8, 0},
}};

double weight_of(const Leaning& leaning, Taste taste, ValuePicker::Aim aim) {
  if (aim == ValuePicker::Aim::succeed && leaning.source == Source::edge) return 0;
  double weight = leaning.mixed;
  if (taste == Taste::small) weight = leaning.small;
  if (taste == Taste::large) weight = leaning.large;
  return aim == ValuePicker::Aim::exhaust ? weight * leaning.exhausting : weight;
}

}  // namespace

std::vector<Key> ValuePicker::fill(const model::Action& action, model::Call& call, Aim aim) {
  constexpr double unguided_edge_chance = 0.1;
  constexpr double despite_refusals = 0.15;
  std::vector<Key> keys;
  for (const model::Param& param : action.params) {
    if (model::lookup(call.params, param.name) != nullptr) continue;
    if (!guided_) {
      const bool takes_edge =
          aim == Aim::explore && !param.edges.empty() && random_.chance(unguided_edge_chance);
      call.params.emplace_back(param.name,
                               takes_edge ? random_.pick(param.edges) : draw_anywhere(param));
      continue;
    }

    const Key key = hash_of(action.name, param.name);
    std::array<double, leanings.size()> weights{};
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const auto odds = plan_.knowledge->odds(hash_of(key, index));
      weights[index] = weight_of(leanings[index], plan_.taste, aim) *
                       (despite_refusals + odds.acceptance * odds.acceptance) * (1 - odds.harm);
    }
    // This ends: the simplest value is always there.
    for (std::optional<Value> value; !value;) {
      const std::size_t index = random_.weighted(weights);
      weights[index] = 0;
      value = draw(leanings[index].source, param, call);
      if (!value) continue;
      call.params.emplace_back(param.name, *value);
      keys.push_back(hash_of(key, index));
    }
  }
  return keys;
}

std::optional<Value> ValuePicker::draw(Source source, const model::Param& param,
                                       const model::Call& call) {
  switch (source) {
    case Source::simplest:
      return param.simplest();
    case Source::anywhere:
      return draw_anywhere(param);
    case Source::sent_before:
      return draw_sent_before(param);
    case Source::edge:
      return param.edges.empty() ? std::nullopt : std::optional(random_.pick(param.edges));
    default:
      break;
  }
  if (param.is_numeric()) {
    const auto number = draw_number(source, param, call);
    return number && param.in_range(*number) ? std::optional<Value>(*number) : std::nullopt;
  }
  if (source == Source::highest) return draw_text(param.high, 26);
  // Short texts from few letters often meet again, as names and keys do in use.
  if (source == Source::small) return draw_text(std::min(param.high, param.low + 1), 2);
  return std::nullopt;
}

std::optional<Number> ValuePicker::draw_number(Source source, const model::Param& param,
                                               const model::Call& call) {
  const Number unit = param.unit();
  const Number sign = random_.chance(0.5) ? 1 : -1;
  if (source == Source::highest) return param.low < 0 && sign < 0 ? param.low : param.high;
  if (source == Source::small) {
    const Number stride = random_.chance(0.7) && param.high - param.low > 4 ? 1 : unit;
    const Number steps = static_cast<std::int64_t>(1 + random_.below(1 + random_.below(5)));
    return param.simplest().as_number() + stride * steps * (param.low < 0 ? sign : 1);
  }
  if (source == Source::round) {
    const double digits = std::log10(std::clamp(param.high.abs().to_double(), 1.0, 1e18));
    const auto exponent = static_cast<int>(random_.below(static_cast<std::size_t>(digits) + 1));
    constexpr std::array<std::int64_t, 4> leading{1, 1, 2, 5};
    const Number multiple = random_.pick(leading);
    return Number::power_of_ten(exponent) * multiple + (random_.chance(0.3) ? sign * unit : 0);
  }

  const Portrait* portrait = draw_portrait(call);
  if (portrait == nullptr) return std::nullopt;
  const Number amount = random_.pick(portrait->quantities).amount;
  if (source == Source::read) return amount;
  if (source == Source::beside_read) return amount + sign * unit;

  const Number other = random_.pick(portrait->quantities).amount;
  const Number rest = other == amount ? (amount / 2 / unit).ceil() * unit : (amount - other).abs();
  return rest + (random_.chance(0.25) ? unit : 0);
}

const Portrait* ValuePicker::draw_portrait(const model::Call& call) {
  const auto& entities = notebook_.world().entities();
  const auto family = notebook_.family_of(call);
  std::vector<double> weights;
  for (const engine::Entity& entity : entities) {
    const auto is_bound = [&](const auto& ref) { return ref.second == entity.name; };
    double weight = 1;
    if (std::ranges::count(family, entity.index) > 0 || entity.name == call.actor) weight = 4;
    if (std::ranges::any_of(call.refs, is_bound)) weight = 12;
    weights.push_back(notebook_.notes(entity).portrait.quantities.empty() ? 0 : weight);
  }
  if (std::ranges::count(weights, 0.0) == std::ssize(weights)) return nullptr;
  return &notebook_.notes(entities[random_.weighted(weights)]).portrait;
}

std::optional<Value> ValuePicker::draw_sent_before(const model::Param& param) {
  std::vector<const Value*> fitting;
  for (const model::Call& call : notebook_.calls()) {
    for (const auto& [name, value] : call.params) {
      if (param.in_range(value)) fitting.push_back(&value);
    }
  }
  return fitting.empty() ? std::nullopt : std::optional(*random_.pick(fitting));
}

Value ValuePicker::draw_anywhere(const model::Param& param) {
  if (param.kind == Kind::text) return draw_text(draw_between(param.low, param.high, 1), 26);
  return draw_between(param.low, param.high, param.unit());
}

Number ValuePicker::draw_between(const Number& low, const Number& high, const Number& unit) {
  const Number values = (high - low) / unit + 1;
  if (const auto count = values.to_int()) {
    return low + unit * static_cast<std::int64_t>(random_.below(static_cast<std::size_t>(*count)));
  }
  const Number fraction = Number(static_cast<std::int64_t>(random_.next() >> 1)) / INT64_MAX;
  return low + unit * ((values - 1) * fraction).floor();
}

std::string ValuePicker::draw_text(const Number& length, std::size_t letters) {
  std::string text(static_cast<std::size_t>(length.to_int().value_or(0)), 'a');
  for (char& letter : text) {
    letter = static_cast<char>('a' + random_.below(letters));
  }
  return text;
}

}  // namespace rook::search
