#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace rook {

// Without their line ends, which may be those of Windows.
std::vector<std::string_view> lines_of(std::string_view text);

// The parts of `text` that are not empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t");
// `list` has spaces between its words.
bool is_among(std::string_view word, std::string_view list);

// Whether a capital begins a new word: the K of "apiKey" and of "APIKey", but not the D of "IDs".
bool starts_camel_word(std::string_view text, std::size_t at);

}  // namespace rook
