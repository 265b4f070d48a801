#pragma once

#include <string>
#include <vector>

#include "rook/report/style.h"

namespace rook::report {

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  bool is_right_aligned = false;
};

using Row = std::vector<Cell>;

// Indented, in columns as wide as their widest cell. A row's last cell widens no column.
std::string render_table(const std::vector<Row>& rows, const Style& style);

// Each line of the text, indented.
std::string render_paragraph(std::string_view text, Tone tone, const Style& style);

}  // namespace rook::report
