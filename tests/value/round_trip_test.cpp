#include <catch2/catch.hpp>

#include "common/random_values.h"
#include "rook/value/json.h"

namespace rook {

TEST_CASE("any value comes back from each way of writing JSON, in the same order") {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const Value value = test::random_value(random);
    for (const std::string& text : {to_json(value), to_spaced_json(value), to_pretty_json(value)}) {
      CAPTURE(text);
      const Value read = parse_json({"file", text});
      REQUIRE(read == value);
      REQUIRE(to_json(read) == to_json(value));
    }
  }
}

TEST_CASE("any decimal comes back digit for digit, however it is spelled") {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = test::random_decimal(random);
    CAPTURE(text);
    const Number number = Number::parse(text).value();
    REQUIRE(number.to_string() == text);
    REQUIRE(Number::parse(number.to_fixed(45)) == number);

    const int shift = static_cast<int>(random.below(60)) - 30;
    const std::string shifted = (number * Number::power_of_ten(shift)).to_string();
    REQUIRE(Number::parse(shifted + "e" + std::to_string(-shift)) == number);
  }
}

}  // namespace rook
