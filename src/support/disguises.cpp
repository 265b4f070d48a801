#include "disguises.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "rook/support/tokens.h"
#include "rook/support/utf8.h"

namespace rook {
namespace {

struct Escape {
  std::size_t length;
  std::string meaning;
};

std::optional<std::uint32_t> number_in(std::string_view digits, int radix) {
  std::uint32_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, number, radix);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

// The number in the `count` hexadecimal digits after `opener`.
std::optional<std::uint32_t> hex_after(std::string_view opener, std::size_t count,
                                       std::string_view text) {
  if (!text.starts_with(opener) || text.size() < opener.size() + count) return std::nullopt;
  return number_in(text.substr(opener.size(), count), 16);
}

std::optional<Escape> byte_escape(std::string_view opener, std::string_view text) {
  const auto byte = hex_after(opener, 2, text);
  if (!byte) return std::nullopt;
  return Escape{opener.size() + 2, {static_cast<char>(*byte)}};
}

std::optional<Escape> backslash_escape(std::string_view text) {
  if (const auto code = hex_after("\\u", 4, text)) {
    const auto low = hex_after("\\u", 4, text.substr(6));
    if (*code >> 10 != 0x36 || !low) return Escape{6, utf8_of_code(*code)};
    return Escape{12, utf8_of_code(0x10000 + ((*code & 0x3FF) << 10) + (*low & 0x3FF))};
  }
  constexpr std::string_view letters = R"(bfnrt"'/\)";
  constexpr std::string_view meanings = "\b\f\n\r\t\"'/\\";
  const auto index = text.size() > 1 ? letters.find(text[1]) : std::string_view::npos;
  if (index != std::string_view::npos) return Escape{2, {meanings[index]}};
  return byte_escape("\\x", text);
}

std::optional<Escape> character_reference(std::string_view text) {
  using Named = std::pair<std::string_view, char>;
  static constexpr std::array<Named, 5> named{
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  for (const auto& [name, symbol] : named) {
    if (text.starts_with(name)) return Escape{name.size(), {symbol}};
  }
  constexpr std::string_view longest = "&#x10FFFF;";
  const auto end = text.substr(0, longest.size()).find(';');
  if (!text.starts_with("&#") || end == std::string_view::npos) return std::nullopt;
  const auto digits = text.substr(2, end - 2);
  const auto code =
      digits.starts_with('x') ? number_in(digits.substr(1), 16) : number_in(digits, 10);
  if (!code) return std::nullopt;
  return Escape{end + 1, utf8_of_code(*code)};
}

std::optional<Escape> escape_at_start(std::string_view text) {
  if (text[0] == '\\') return backslash_escape(text);
  if (text[0] == '&') return character_reference(text);
  return text[0] == '%' ? byte_escape("%", text) : std::nullopt;
}

bool is_base64_digit(char symbol) {
  return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') ||
         (symbol >= '/' && symbol <= '9') || symbol == '+' || symbol == '-' || symbol == '_';
}

// In either alphabet, and perhaps cut short.
std::string decode_base64_digits(std::string_view word) {
  std::string digits(word.substr(0, word.size() - (word.size() % 4 == 1 ? 1 : 0)));
  for (char& digit : digits) {
    if (digit == '+') digit = '-';
    if (digit == '/') digit = '_';
  }
  return from_base64url(std::move(digits)).value_or("");
}

}  // namespace

Undisguised Undisguised::from_escapes(std::string_view source) {
  Undisguised result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const auto escape = escape_at_start(source.substr(at));
    if (!escape) continue;
    result.append(source.substr(copied, at - copied), {copied, at}, true);
    copied = at + escape->length;
    result.append(escape->meaning, {at, copied}, false);
    at = copied - 1;
  }
  if (copied > 0) result.append(source.substr(copied), {copied, source.size()}, true);
  return result;
}

Undisguised Undisguised::from_base64(std::string_view source) {
  constexpr std::size_t fewest_digits = 8;  // Of the shortest secret.
  Undisguised result;
  for (std::size_t begin = 0, end = 0; begin < source.size(); begin = end + 1) {
    for (end = begin; end < source.size() && is_base64_digit(source[end]);) {
      ++end;
    }
    for (std::size_t first = begin; first < begin + 4 && first + fewest_digits <= end; ++first) {
      const std::string bytes = decode_base64_digits(source.substr(first, end - first));
      result.append(bytes + '\0', {begin, end}, false);
    }
  }
  return result;
}

ByteRange Undisguised::in_source(ByteRange range) const {
  return {source_of_byte(range.begin).begin, source_of_byte(range.end - 1).end};
}

void Undisguised::append(std::string_view text, ByteRange source, bool is_verbatim) {
  if (text.empty()) return;
  parts_.push_back({text_.size(), source, is_verbatim});
  text_ += text;
}

ByteRange Undisguised::source_of_byte(std::size_t offset) const {
  const Part& part = *std::prev(std::ranges::upper_bound(parts_, offset, {}, &Part::begin));
  if (!part.is_verbatim) return part.source;
  const std::size_t begin = part.source.begin + offset - part.begin;
  return {begin, begin + 1};
}

}  // namespace rook
