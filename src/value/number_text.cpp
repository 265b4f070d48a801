#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "big_math.h"
#include "rook/support/error.h"
#include "rook/value/number.h"

namespace rook {
namespace {

constexpr std::size_t max_digits = 1000;
constexpr int max_exponent = 1000;
constexpr int digits_in_64_bits = 18;
constexpr int places_of_endless_decimal = 30;

std::int64_t small_power_of_ten(int exponent) {
  std::int64_t power = 1;
  for (int done = 0; done < exponent; ++done) {
    power *= 10;
  }
  return power;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// True for a minus.
bool take_sign(std::string_view& text) {
  return !take(text, '+') && take(text, '-');
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!take(text, 'e') && !take(text, 'E')) return 0;
  const bool negative = take_sign(text);
  const auto digits = take_digits(text);
  if (digits.empty()) return std::nullopt;
  int exponent = 0;
  for (const char digit : digits) {
    exponent = exponent * 10 + (digit - '0');
    if (exponent > max_exponent) return std::nullopt;
  }
  return negative ? -exponent : exponent;
}

Number from_digits(std::string_view whole, std::string_view fraction, int exponent) {
  exponent -= static_cast<int>(fraction.size());
  if (whole.size() + fraction.size() > digits_in_64_bits) {
    return BigMath::from_digits(std::string(whole).append(fraction), exponent);
  }
  std::int64_t integer = 0;
  for (const auto digits : {whole, fraction}) {
    for (const char digit : digits) {
      integer = integer * 10 + (digit - '0');
    }
  }
  return integer * Number::power_of_ten(exponent);
}

// Empty if the decimal never ends, or is too long for the fast path.
std::optional<int> few_decimal_places(std::int64_t denominator) {
  for (int places = 0; places <= digits_in_64_bits; ++places) {
    if (small_power_of_ten(places) % denominator == 0) return places;
  }
  return std::nullopt;
}

std::string scaled_digits(__int128_t top, __int128_t bottom, int places) {
  top = (top < 0 ? -top : top) * small_power_of_ten(places);
  return fmt::format("{}", (2 * top + bottom) / (2 * bottom));
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
  const bool negative = take_sign(text);
  const auto whole = take_digits(text);
  const auto fraction = take(text, '.') ? take_digits(text) : std::string_view();
  const auto digit_count = whole.size() + fraction.size();
  if (digit_count == 0 || digit_count > max_digits) return std::nullopt;
  const auto exponent = take_exponent(text);
  if (!exponent || !text.empty()) return std::nullopt;

  const Number magnitude = from_digits(whole, fraction, *exponent);
  return negative ? -magnitude : magnitude;
}

Number Number::power_of_ten(int exponent) {
  constexpr int limit = max_exponent + static_cast<int>(max_digits);
  if (exponent < -limit || exponent > limit) {
    throw Error(fmt::format("ten to the power of {} has too many digits", exponent));
  }
  if (std::abs(exponent) > digits_in_64_bits) return BigMath::from_digits("1", exponent);
  Number power(1);
  (exponent < 0 ? power.denominator_ : power.numerator_) = small_power_of_ten(std::abs(exponent));
  return power;
}

std::string Number::to_string() const {
  if (const auto integer = to_int()) return std::to_string(*integer);
  auto places = big_ ? std::nullopt : few_decimal_places(denominator_);
  if (!places) places = BigMath::decimal_places(*this);
  if (places) return to_fixed(*places);

  std::string text = to_fixed(places_of_endless_decimal);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string Number::to_fixed(int places) const {
  if (places < 0) return round(places).to_fixed(0);
  std::string text = big_ || places > digits_in_64_bits
                         ? BigMath::scaled_digits(*this, places)
                         : scaled_digits(numerator_, denominator_, places);
  const bool negative = sign() < 0 && text != "0";
  const auto fraction_size = static_cast<std::size_t>(places);
  if (text.size() <= fraction_size) text.insert(0, fraction_size + 1 - text.size(), '0');
  if (places > 0) text.insert(text.size() - fraction_size, 1, '.');
  if (negative) text.insert(0, 1, '-');
  return text;
}

}  // namespace rook
