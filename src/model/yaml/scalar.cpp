#include "yaml/scalar.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "rook/support/text.h"

namespace rook::model::yaml {
namespace {

constexpr std::string_view hexadecimal_digits = "0123456789abcdef";
constexpr std::size_t max_prefixed_length = 130;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

std::string_view without_sign(std::string_view text) {
  return text.starts_with('+') || text.starts_with('-') ? text.substr(1) : text;
}

bool only_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

// 16 for "0x1F", 8 for "0o17", and 0 for anything else.
int prefixed_base(std::string_view text) {
  if (text.size() < 3) return 0;
  const auto only = [&](std::string_view digits) {
    return text.find_first_not_of(digits, 2) == std::string_view::npos;
  };
  if (text.starts_with("0x") && only("0123456789abcdefABCDEF")) return 16;
  return text.starts_with("0o") && only("01234567") ? 8 : 0;
}

// The same number as JSON would write it, leading zeros aside; empty if it is not decimal.
std::optional<std::string> normal_decimal(std::string_view text) {
  const auto digits = without_sign(text);
  const auto mantissa = digits.substr(0, digits.find_first_of("eE"));
  const auto exponent = digits.substr(mantissa.size());
  const auto whole = mantissa.substr(0, mantissa.find('.'));
  const auto fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
  if (whole.empty() && fraction.empty()) return std::nullopt;
  if (!only_digits(whole) || !only_digits(fraction)) return std::nullopt;
  if (!exponent.empty()) {
    const auto power = without_sign(exponent.substr(1));
    if (power.empty() || !only_digits(power)) return std::nullopt;
  }

  std::string normal = text.starts_with('-') ? "-" : "";
  normal += whole.empty() ? "0" : whole;
  if (!fraction.empty()) normal.append(".").append(fraction);
  return normal.append(exponent);
}

std::optional<Number> parse_number(std::string_view text) {
  if (const auto decimal = normal_decimal(text)) return Number::parse(*decimal);
  const int base = prefixed_base(text);
  if (base == 0 || text.size() > max_prefixed_length) return std::nullopt;

  Number number;
  for (const char digit : lower_ascii(std::string(text.substr(2)))) {
    number = number * base + static_cast<std::int64_t>(hexadecimal_digits.find(digit));
  }
  return number;
}

}  // namespace

Node::Kind kind_of_plain(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return Node::Kind::null;
  if (is_one_of(text, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
    return Node::Kind::boolean;
  }
  const bool is_special = is_one_of(without_sign(text), {".inf", ".Inf", ".INF"}) ||
                          is_one_of(text, {".nan", ".NaN", ".NAN"});
  if (is_special || prefixed_base(text) != 0 || normal_decimal(text)) return Node::Kind::number;
  return Node::Kind::text;
}

std::optional<Value> scalar_value(const Node& scalar) {
  switch (scalar.kind) {
    case Node::Kind::boolean:
      return Value(lower_ascii(scalar.text) == "true");
    case Node::Kind::number:
      return parse_number(scalar.text);
    case Node::Kind::text:
      return Value(scalar.text);
    default:
      return Value();
  }
}

}  // namespace rook::model::yaml
