#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rook {

// The offset of the first byte that is not valid UTF-8, if there is one.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);
// Replaces each byte that is not valid UTF-8 with U+FFFD.
std::string to_valid_utf8(std::string text);
std::size_t count_characters(std::string_view utf8);
// The byte offset of character number `index`, or the text's size.
std::size_t character_offset(std::string_view utf8, std::size_t index);
// At most `max_characters`, the last of them an ellipsis if any were cut.
std::string shorten(std::string_view utf8, std::size_t max_characters);
// Safe for a terminal: control characters other than newline and tab are spelled out.
std::string printable(std::string_view text);
// Without colours and cursor movements, which printable() would spell out.
std::string without_terminal_codes(std::string_view text);
bool has_control_character(std::string_view text);
std::string lower_ascii(std::string text);
std::string upper_ascii(std::string text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// "1 step", "2 steps", "1,200 steps".
std::string counted(std::size_t count, std::string_view noun);
std::string with_thousands(std::size_t count);

// "did you mean 'x'?" for a near miss, else a list of the choices; empty if there are none.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

}  // namespace rook
