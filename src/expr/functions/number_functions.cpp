#include <fmt/format.h>

#include <optional>

#include "functions/function.h"

namespace rook::expr {
namespace {

constexpr int max_places = 100;

std::optional<Number> number_argument(Call& call) {
  if (call.value(0).is_number()) return call.number(0);
  auto number = Number::parse(call.text(0));
  if (!number) call.needs(0, "text that reads as a number");
  return number;
}

std::optional<int> places_argument(Call& call, int min_places) {
  const auto places = call.integer_or(1, 0);
  if (places >= min_places && places <= max_places) return static_cast<int>(places);
  call.needs(1, fmt::format("from {} to {} places", min_places, max_places));
  return std::nullopt;
}

const Value* to_number(Call& call) {
  const auto number = number_argument(call);
  return number ? call.give(*number) : nullptr;
}

const Value* to_int(Call& call) {
  const auto number = number_argument(call);
  return number ? call.give(number->truncate()) : nullptr;
}

const Value* absolute(Call& call) {
  return call.give(call.number(0).abs());
}

const Value* round_down(Call& call) {
  return call.give(call.number(0).floor());
}

const Value* round_up(Call& call) {
  return call.give(call.number(0).ceil());
}

const Value* round_to_nearest(Call& call) {
  const auto places = places_argument(call, -max_places);
  return places ? call.give(call.number(0).round(*places)) : nullptr;
}

const Value* fixed(Call& call) {
  const auto places = places_argument(call, 0);
  return places ? call.give(call.number(0).to_fixed(*places)) : nullptr;
}

}  // namespace

std::vector<Function> number_functions() {
  using enum Parameter;
  return {
      {"number", "number(text)", to_number, {number_or_text}},
      {"int", "int(x)", to_int, {number_or_text}},
      {"abs", "abs(x)", absolute, {number}},
      {"floor", "floor(x)", round_down, {number}},
      {"ceil", "ceil(x)", round_up, {number}},
      {"round", "round(x) or round(x, places)", round_to_nearest, {number, integer}, 1},
      {"fixed", "fixed(x, places)", fixed, {number, integer}},
  };
}

}  // namespace rook::expr
