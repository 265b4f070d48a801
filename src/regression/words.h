#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rook::regression {

// The runs of text between any of the separators.
std::vector<std::string> split_words(std::string_view text, std::string_view separators = " \t\n");
// Whether the word is among those of a list that has spaces between them.
bool is_listed(std::string_view word, std::string_view list);
// Letters, digits and single underscores, a letter first: "sensor-record" gives "sensor_record".
std::string to_identifier(std::string_view name);
std::string to_camel_case(std::string_view snake_case);
// What stands between the quotes of a string literal, in Python and JavaScript alike.
std::string escape_text(std::string_view text, std::string_view quotes = "\"");
// Lines that each start with the marker, whatever the text holds.
std::string to_comment(std::string_view text, std::string_view marker);

}  // namespace rook::regression
