#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "rook/value/number.h"

namespace rook {

// Number's operations where 64 bits are not enough. Results that fit are made small again.
struct BigMath {
  // `digits` times ten to the power of `exponent`.
  static Number from_digits(std::string_view digits, int exponent);

  static Number add(const Number& left, const Number& right);
  static Number multiply(const Number& left, const Number& right);
  static Number divide(const Number& left, const Number& right);
  static Number truncate(const Number& number);
  static std::strong_ordering compare(const Number& left, const Number& right);

  static int sign(const Number& number);
  static bool is_integer(const Number& number);
  static double to_double(const Number& number);
  // How many digits follow the point; empty if they never end.
  static std::optional<int> decimal_places(const Number& number);
  // The digits of the magnitude times ten to the power of `places`, rounded to a whole number.
  static std::string scaled_digits(const Number& number, int places);

 private:
  static Number::Big widen(const Number& number);
  static Number narrow(Number::Big big);
};

}  // namespace rook
