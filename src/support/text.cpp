#include "rook/support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace rook {
namespace {

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

// The length of the UTF-8 character that starts the text, or 0 if it is not one.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return 1;
  if (first < 0xC2 || first > 0xF4) return 0;
  const std::size_t length = 2 + (first >= 0xE0 ? 1 : 0) + (first >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), is_continuation)) return 0;

  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (first == 0xE0 && second < 0xA0) || (first == 0xF0 && second < 0x90);
  const bool surrogate = first == 0xED && second >= 0xA0;
  const bool too_high = first == 0xF4 && second >= 0x90;
  return overlong || surrogate || too_high ? 0 : length;
}

// The code of a character that starts the text and breaks its line or turns it around; else 0.
unsigned layout_control_at(std::string_view utf8) {
  if (utf8[0] != '\xE2') return 0;
  const unsigned code = 0x2000 | (utf8[1] & 0x3FU) << 6 | (utf8[2] & 0x3FU);
  return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

}  // namespace

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const auto length = character_length(text.substr(offset));
    if (length == 0) return offset;
    offset += length;
  }
  return std::nullopt;
}

std::string to_valid_utf8(std::string text) {
  if (!find_invalid_utf8(text)) return text;
  std::string valid;
  std::string_view rest = text;
  while (const auto invalid = find_invalid_utf8(rest)) {
    valid.append(rest.substr(0, *invalid)).append("\uFFFD");
    rest.remove_prefix(*invalid + 1);
  }
  return valid.append(rest);
}

std::size_t count_characters(std::string_view utf8) {
  return utf8.size() - static_cast<std::size_t>(std::ranges::count_if(utf8, is_continuation));
}

std::size_t character_offset(std::string_view utf8, std::size_t index) {
  for (std::size_t offset = 0; offset < utf8.size(); ++offset) {
    if (!is_continuation(utf8[offset]) && index-- == 0) return offset;
  }
  return utf8.size();
}

std::string shorten(std::string_view utf8, std::size_t max_characters) {
  if (character_offset(utf8, max_characters) == utf8.size()) return std::string(utf8);
  return std::string(utf8.substr(0, character_offset(utf8, max_characters - 1))) + "…";
}

std::string printable(std::string_view text) {
  const std::string valid = to_valid_utf8(std::string(text));
  std::string shown;
  for (std::size_t offset = 0; offset < valid.size(); ++offset) {
    const auto byte = static_cast<unsigned char>(valid[offset]);
    const bool c0_control = (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F;
    const bool c1_control = byte == 0xC2 && static_cast<unsigned char>(valid[offset + 1]) < 0xA0;
    if (c0_control) {
      shown += fmt::format("\\x{:02x}", byte);
    } else if (c1_control) {
      ++offset;
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(valid[offset]));
    } else if (const unsigned code = layout_control_at(std::string_view(valid).substr(offset))) {
      offset += 2;
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += valid[offset];
    }
  }
  return shown;
}

std::string without_terminal_codes(std::string_view text) {
  constexpr std::string_view opener = "\x1B[";
  std::string plain;
  for (auto start = text.find(opener); start != std::string_view::npos; start = text.find(opener)) {
    plain += text.substr(0, start);
    const auto last = text.find_first_not_of("0123456789;?", start + opener.size());
    text = last == std::string_view::npos ? std::string_view() : text.substr(last + 1);
  }
  return plain.append(text);
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
}

std::string lower_ascii(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

std::string upper_ascii(std::string text) {
  for (char& letter : text) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced += text;
}

std::string with_thousands(std::size_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", with_thousands(count / 1000), count % 1000);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_thousands(count), noun, count == 1 ? "" : "s");
}

}  // namespace rook
