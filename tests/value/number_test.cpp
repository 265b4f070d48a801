#include "rook/value/number.h"

#include <catch2/catch.hpp>
#include <limits>

#include "rook/support/error.h"

namespace rook {
namespace {

Number number(std::string_view text) {
  return Number::parse(text).value();
}

TEST_CASE("numbers are written in plain decimal with no trailing zeros") {
  const auto [text, written] = GENERATE(table<std::string, std::string>({
      {"0", "0"},
      {"-0.0", "0"},
      {"+7", "7"},
      {"010", "10"},
      {".5", "0.5"},
      {"12.500", "12.5"},
      {"-1.5e3", "-1500"},
      {"25E-4", "0.0025"},
      {"1e21", "1000000000000000000000"},
      {"1e-35", "0.00000000000000000000000000000000001"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"018446744073709551615", "18446744073709551615"},
      {"3.14159265358979323846264338327950288", "3.14159265358979323846264338327950288"},
  }));
  CHECK(number(text).to_string() == written);
}

TEST_CASE("text that is no number, or an absurd one, is refused") {
  const std::string text = GENERATE("", "-", ".", "1e", "e5", "1.2.3", " 1", "1 ", "0x10", "--1",
                                    "NaN", "1,000", "1e1001", "1e-99999999999");
  CHECK_FALSE(Number::parse(text));
  CHECK_FALSE(Number::parse(std::string(1001, '7')));
}

TEST_CASE("a decimal that never ends is rounded to 30 places") {
  CHECK((Number(1) / 3).to_string() == "0." + std::string(30, '3'));
  CHECK((Number(-2) / 3).to_string() == "-0." + std::string(29, '6') + "7");
  CHECK((number("-1e-40") / 3).to_string() == "0");
  CHECK((number("1e-40") / 3 + 10).to_string() == "10");
}

TEST_CASE("arithmetic is exact") {
  CHECK(number("0.1") + number("0.2") == number("0.3"));
  CHECK(Number(1) / 3 * 3 == 1);
  CHECK(Number(7) / -2 == number("-3.5"));
  CHECK(Number(-7) % 2 == -1);
  CHECK(number("7.5") % -2 == number("1.5"));
  CHECK(Number(1) / 3 < number("0.33333333333333333333333334"));
  CHECK_THROWS_AS(Number(1) / 0, Error);
  CHECK_THROWS_AS(Number(1) % 0, Error);
}

TEST_CASE("arithmetic crosses the 64-bit edge in both directions") {
  const Number highest = std::numeric_limits<std::int64_t>::max();
  const Number lowest = std::numeric_limits<std::int64_t>::min();
  CHECK((highest + 1).to_string() == "9223372036854775808");
  CHECK_FALSE((highest + 1).to_int());
  CHECK((highest + 1 - 1).to_int() == highest.to_int());
  CHECK(-lowest == highest + 1);
  CHECK(lowest / -1 == lowest.abs());
  CHECK(lowest % -1 == 0);
  CHECK(Number(1) / lowest * lowest == 1);
  CHECK(highest * highest / highest == highest);
  CHECK((highest * 4).to_double() == Approx(3.6893488e19));
}

TEST_CASE("a number cannot grow without bound") {
  const Number huge = number("1e1000");
  CHECK_THROWS_AS(huge * huge * huge, Error);
  CHECK_THROWS_AS(Number(1) / huge / huge / huge, Error);
  CHECK_THROWS_AS(Number::power_of_ten(1'000'000), Error);
}

TEST_CASE("rounding") {
  CHECK(number("-2.5").floor() == -3);
  CHECK(number("-2.5").ceil() == -2);
  CHECK(number("-2.5").truncate() == -2);
  CHECK(number("-2.5").round(0) == -3);
  CHECK(number("1.005").round(2) == number("1.01"));
  CHECK(Number(1250).round(-2) == 1300);
  CHECK(number("-99999999999999999999.5").floor() == number("-1e20"));
  CHECK(Number(5).to_fixed(2) == "5.00");
  CHECK(number("-0.045").to_fixed(2) == "-0.05");
  CHECK(number("-0.004").to_fixed(2) == "0.00");
  CHECK(number("9.5").to_fixed(0) == "10");
}

}  // namespace
}  // namespace rook
