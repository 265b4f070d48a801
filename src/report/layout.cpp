#include "layout.h"

#include <algorithm>
#include <sstream>

#include "rook/support/lines.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

std::vector<std::size_t> column_widths(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (column + 1 == row.size() && !row[column].is_right_aligned) continue;
      widths[column] = std::max(widths[column], count_characters(on_one_line(row[column].text)));
    }
  }
  return widths;
}

}  // namespace

std::string render_table(const std::vector<Row>& rows, const Style& style) {
  const auto widths = column_widths(rows);
  std::string table;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const Cell& cell = row[column];
      const std::string text = on_one_line(cell.text);
      if (widths[column] == 0 && text.empty()) continue;
      const std::string padding(widths[column] - std::min(widths[column], count_characters(text)),
                                ' ');
      const std::string styled = style(cell.tone, text);
      line += "  ";
      line += cell.is_right_aligned ? padding + styled : styled + padding;
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

std::string render_paragraph(std::string_view text, Tone tone, const Style& style) {
  std::string paragraph;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) paragraph += "  " + style(tone, line) + '\n';
  }
  return paragraph;
}

}  // namespace rook::report
