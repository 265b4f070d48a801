#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rook::cli {

using Words = std::vector<std::string>;

// Splits a line as a shell would, with quotes, backslashes and a leading "~/", but no variables or
// patterns. Empty if a quote is left open.
std::optional<Words> split_words(const std::string& line);

// Puts a backslash before whatever would end the word.
std::string escape_word(const std::string& text);

}  // namespace rook::cli
