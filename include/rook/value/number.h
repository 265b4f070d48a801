#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace rook {

// An exact rational number. Arithmetic throws Error on division by zero, or if a result would have
// an absurd number of digits.
class Number {
 public:
  Number() = default;
  Number(std::int64_t integer) : numerator_(integer) {}

  // Reads decimal text with an optional sign, fraction and exponent. Empty for other text, and
  // beyond 1,000 digits or an exponent of 1,000.
  static std::optional<Number> parse(std::string_view text);
  // Ten to the power of `exponent`, which may be negative.
  static Number power_of_ten(int exponent);

  bool is_integer() const;
  int sign() const;
  // Empty unless it is a whole number that fits.
  std::optional<std::int64_t> to_int() const;
  double to_double() const;
  // Plain decimal with no trailing zeros. One that never ends is rounded to 30 places.
  std::string to_string() const;
  // Rounded, with exactly `places` digits after the point.
  std::string to_fixed(int places) const;
  // The bytes held outside this object: zero unless it needs more than 64 bits.
  std::size_t extra_bytes() const;

  Number abs() const;
  Number floor() const;
  Number ceil() const;
  Number truncate() const;
  // Half away from zero.
  Number round(int places) const;

  Number operator-() const;
  friend Number operator+(const Number& left, const Number& right);
  friend Number operator-(const Number& left, const Number& right);
  friend Number operator*(const Number& left, const Number& right);
  friend Number operator/(const Number& left, const Number& right);
  // The result has the sign of `left`.
  friend Number operator%(const Number& left, const Number& right);
  friend bool operator==(const Number& left, const Number& right);
  friend std::strong_ordering operator<=>(const Number& left, const Number& right);

 private:
  friend struct BigMath;
  friend struct SmallMath;
  struct Big;

  // In lowest terms. Used unless `big_` is set, which it is only for what does not fit here.
  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
  std::shared_ptr<const Big> big_;
};

}  // namespace rook
