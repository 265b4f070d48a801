#include "command.h"

#include <fmt/format.h>

#include "rook/support/error.h"
#include "rook/value/number.h"

namespace rook::cli {

Option flag(std::string name, std::string help, bool& target) {
  const auto set = [&target](const std::string& /*no value*/) { target = true; };
  return {std::move(name), "", std::move(help), set};
}

std::int64_t parse_integer(const std::string& flag, const std::string& text, std::int64_t low,
                           std::int64_t high) {
  const auto number = Number::parse(text);
  const auto integer = number ? number->to_int() : std::nullopt;
  if (!integer || *integer < low || *integer > high) {
    throw Error(
        fmt::format("{} takes a whole number from {} to {}, not '{}'", flag, low, high, text));
  }
  return *integer;
}

}  // namespace rook::cli
