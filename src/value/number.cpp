#include "rook/value/number.h"

#include <limits>
#include <utility>

#include "big_math.h"
#include "rook/support/error.h"

namespace rook {
namespace {

// Holds the product of two 64-bit numbers, and the sum of two such products.
using Wide = __int128_t;

bool fits_64_bits(Wide wide) {
  using Limits = std::numeric_limits<std::int64_t>;
  return wide >= Limits::min() && wide <= Limits::max();
}

Wide greatest_common_divisor(Wide left, Wide right) {
  while (right != 0) {
    left %= right;
    std::swap(left, right);
  }
  return left < 0 ? -left : left;
}

}  // namespace

struct SmallMath {
  // Empty if, even in lowest terms, it needs more than 64 bits.
  static std::optional<Number> fraction(Wide top, Wide bottom) {
    if (bottom != 1) {
      const Wide divisor = greatest_common_divisor(top, bottom) * (bottom < 0 ? -1 : 1);
      top /= divisor;
      bottom /= divisor;
    }
    if (!fits_64_bits(top) || !fits_64_bits(bottom)) return std::nullopt;
    Number number(static_cast<std::int64_t>(top));
    number.denominator_ = static_cast<std::int64_t>(bottom);
    return number;
  }
};

bool Number::is_integer() const {
  return big_ ? BigMath::is_integer(*this) : denominator_ == 1;
}

int Number::sign() const {
  if (big_) return BigMath::sign(*this);
  if (numerator_ == 0) return 0;
  return numerator_ < 0 ? -1 : 1;
}

std::optional<std::int64_t> Number::to_int() const {
  if (big_ || denominator_ != 1) return std::nullopt;
  return numerator_;
}

double Number::to_double() const {
  if (big_) return BigMath::to_double(*this);
  return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

Number Number::abs() const {
  return sign() < 0 ? -*this : *this;
}

Number Number::truncate() const {
  return big_ ? BigMath::truncate(*this) : Number(numerator_ / denominator_);
}

Number Number::floor() const {
  return sign() < 0 && !is_integer() ? truncate() - 1 : truncate();
}

Number Number::ceil() const {
  return sign() > 0 && !is_integer() ? truncate() + 1 : truncate();
}

Number Number::round(int places) const {
  const Number scale = power_of_ten(places);
  const Number half = Number(sign()) / 2;
  return (*this * scale + half).truncate() / scale;
}

Number Number::operator-() const {
  return *this * -1;
}

Number operator+(const Number& left, const Number& right) {
  if (!left.big_ && !right.big_) {
    const Wide top =
        Wide{left.numerator_} * right.denominator_ + Wide{right.numerator_} * left.denominator_;
    if (auto sum = SmallMath::fraction(top, Wide{left.denominator_} * right.denominator_)) {
      return *std::move(sum);
    }
  }
  return BigMath::add(left, right);
}

Number operator-(const Number& left, const Number& right) {
  return left + -right;
}

Number operator*(const Number& left, const Number& right) {
  if (!left.big_ && !right.big_) {
    auto product = SmallMath::fraction(Wide{left.numerator_} * right.numerator_,
                                       Wide{left.denominator_} * right.denominator_);
    if (product) return *std::move(product);
  }
  return BigMath::multiply(left, right);
}

Number operator/(const Number& left, const Number& right) {
  if (right.sign() == 0) throw Error("division by zero");
  if (!left.big_ && !right.big_) {
    auto quotient = SmallMath::fraction(Wide{left.numerator_} * right.denominator_,
                                        Wide{left.denominator_} * right.numerator_);
    if (quotient) return *std::move(quotient);
  }
  return BigMath::divide(left, right);
}

Number operator%(const Number& left, const Number& right) {
  return left - (left / right).truncate() * right;
}

bool operator==(const Number& left, const Number& right) {
  return std::is_eq(left <=> right);
}

std::strong_ordering operator<=>(const Number& left, const Number& right) {
  if (left.big_ || right.big_) return BigMath::compare(left, right);
  return Wide{left.numerator_} * right.denominator_ <=> Wide{right.numerator_} * left.denominator_;
}

}  // namespace rook
