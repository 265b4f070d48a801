#include "big_math.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <limits>

#include "rook/support/error.h"

namespace rook {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::cpp_int;
using Rational = mp::cpp_rational;

// About 2,400 digits. Repeated squaring would otherwise fill the memory in a few dozen steps.
constexpr std::size_t max_bits = 8192;

std::size_t bit_count(const Integer& integer) {
  return integer == 0 ? 0 : mp::msb(Integer(mp::abs(integer))) + 1;
}

bool fits_64_bits(const Integer& integer) {
  using Limits = std::numeric_limits<std::int64_t>;
  return integer >= Limits::min() && integer <= Limits::max();
}

Integer ten_to(int exponent) {
  return mp::pow(Integer(10), static_cast<unsigned>(exponent));
}

int remove_factor(Integer& integer, int factor) {
  int count = 0;
  for (; integer % factor == 0; ++count) {
    integer /= factor;
  }
  return count;
}

}  // namespace

struct Number::Big {
  Rational value;
  std::size_t bytes = 0;
};

std::size_t Number::extra_bytes() const {
  return big_ ? big_->bytes : 0;
}

Number::Big BigMath::widen(const Number& number) {
  if (number.big_) return *number.big_;
  return {Rational(Integer(number.numerator_), Integer(number.denominator_))};
}

Number BigMath::narrow(Number::Big big) {
  const Integer top = mp::numerator(big.value);
  const Integer bottom = mp::denominator(big.value);
  Number number;
  if (fits_64_bits(top) && fits_64_bits(bottom)) {
    number.numerator_ = top.convert_to<std::int64_t>();
    number.denominator_ = bottom.convert_to<std::int64_t>();
    return number;
  }
  if (std::max(bit_count(top), bit_count(bottom)) > max_bits) {
    throw Error("a number has grown to more than 2,400 digits");
  }
  big.bytes = (bit_count(top) + bit_count(bottom)) / 8;
  number.big_ = std::make_shared<const Number::Big>(std::move(big));
  return number;
}

Number BigMath::from_digits(std::string_view digits, int exponent) {
  // Boost reads a leading zero as the mark of octal.
  const auto first = digits.find_first_not_of('0');
  if (first == std::string_view::npos) return {};
  const Integer integer(std::string(digits.substr(first)));
  if (exponent < 0) return narrow({Rational(integer, ten_to(-exponent))});
  return narrow({Rational(Integer(integer * ten_to(exponent)))});
}

Number BigMath::add(const Number& left, const Number& right) {
  return narrow({widen(left).value + widen(right).value});
}

Number BigMath::multiply(const Number& left, const Number& right) {
  return narrow({widen(left).value * widen(right).value});
}

Number BigMath::divide(const Number& left, const Number& right) {
  return narrow({widen(left).value / widen(right).value});
}

Number BigMath::truncate(const Number& number) {
  const Rational value = widen(number).value;
  return narrow({Rational(Integer(mp::numerator(value) / mp::denominator(value)))});
}

std::strong_ordering BigMath::compare(const Number& left, const Number& right) {
  return widen(left).value.compare(widen(right).value) <=> 0;
}

int BigMath::sign(const Number& number) {
  return widen(number).value.sign();
}

bool BigMath::is_integer(const Number& number) {
  return mp::denominator(widen(number).value) == 1;
}

double BigMath::to_double(const Number& number) {
  return widen(number).value.convert_to<double>();
}

std::optional<int> BigMath::decimal_places(const Number& number) {
  Integer bottom = mp::denominator(widen(number).value);
  const int twos = remove_factor(bottom, 2);
  const int fives = remove_factor(bottom, 5);
  if (bottom != 1) return std::nullopt;
  return std::max(twos, fives);
}

std::string BigMath::scaled_digits(const Number& number, int places) {
  const Rational value = widen(number).value;
  const Integer top = mp::abs(mp::numerator(value)) * ten_to(places);
  const Integer bottom = mp::denominator(value);
  return Integer((2 * top + bottom) / (2 * bottom)).str();
}

}  // namespace rook
