#pragma once

#include <array>
#include <string>
#include <string_view>

#include "rook/support/random.h"
#include "rook/value/value.h"

namespace rook::test {

// One to five pieces that mean something to JSON or YAML, or are awkward to encode.
inline std::string random_text(Random& random) {
  static constexpr auto pieces = std::to_array<std::string_view>(
      {"a",    "Z",  " ",      "\t",     "\n",     "\r",   "\"",   "'",    "\\",
       "/",    "{",  "}",      "[",      ",",      ":",    ": ",   " #",   "- ",
       "---",  "<<", "~",      "null",   "no",     "0x1F", "1.50", "1e3",  "é",
       "订单", "🙂", "\u00a0", "\u2028", "\ufeff", "“",    "”",    "\x01", "\x7f"});
  std::string text;
  for (auto count = 1 + random.below(5); count > 0; --count)
    text += random.pick(pieces);
  return text;
}

// In plain decimal with no trailing zeros, of any length up to 40 digits on each side.
inline std::string random_decimal(Random& random) {
  const auto digits = [&](std::size_t count) {
    std::string text;
    while (text.size() < count)
      text += static_cast<char>('0' + random.below(10));
    return text;
  };
  const auto nonzero = [&] { return static_cast<char>('1' + random.below(9)); };
  std::string text = random.chance(0.3) ? "-" : "";
  const bool is_below_one = random.chance(0.2);
  text += is_below_one ? '0' : nonzero();
  if (!is_below_one) text += digits(random.below(random.chance(0.5) ? 4 : 40));
  if (is_below_one || random.chance(0.5)) {
    text += "." + digits(random.below(random.chance(0.5) ? 3 : 40));
    text += nonzero();
  }
  return text;
}

inline Value random_value(Random& random, int levels = 3) {
  const auto kind = static_cast<Value::Kind>(random.below(levels > 0 ? 6 : 4));
  if (kind == Value::Kind::null) return {};
  if (kind == Value::Kind::boolean) return random.chance(0.5);
  if (kind == Value::Kind::number) return *Number::parse(random_decimal(random));
  if (kind == Value::Kind::text) return random.chance(0.1) ? "" : random_text(random);

  Value::List items;
  Value::Map entries;
  for (auto count = random.below(5); count > 0; --count) {
    items.push_back(random_value(random, levels - 1));
    entries.emplace_back(random_text(random), items.back());
  }
  return kind == Value::Kind::list ? Value(items) : Value(entries);
}

}  // namespace rook::test
