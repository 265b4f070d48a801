#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Fits text to the terminal. Colour codes in it take no room.
namespace rook::cli {

// Of standard output; 80 if that is no terminal.
std::size_t terminal_width();

// Breaks long lines between words, and indents what follows. Commands, JSON and diffs stay
// whole, so that they can be copied.
std::string wrap_lines(std::string_view text, std::size_t width);

struct Row {
  std::string label;
  std::string text;
};

std::string as_table(const std::vector<Row>& rows, std::size_t width);
std::string in_columns(const std::vector<std::string>& names, std::size_t width);

}  // namespace rook::cli
