#include "layout.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "rook/support/text.h"

namespace rook::cli {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t gap = 2;

std::size_t width_of(std::string_view text) {
  return count_characters(without_terminal_codes(text));
}

// A table's cell moves as one if there is room for it; other text goes word by word.
std::size_t end_of_piece(std::string_view line, std::size_t start, std::size_t room) {
  const std::size_t cell_end = std::min(line.find("  ", start), line.size());
  if (start >= gap && width_of(line.substr(start, cell_end - start)) <= room) return cell_end;
  return std::min(line.find(' ', start), line.size());
}

// Words start at `indent` on every line but the first.
std::string wrap_line(std::string_view line, std::size_t indent, std::size_t width) {
  std::string wrapped;
  std::size_t column = 0;
  while (!line.empty()) {
    const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
    const std::size_t end = end_of_piece(line, start, width - std::min(indent, width));
    const std::string_view word = line.substr(start, end - start);
    const std::size_t size = width_of(word);
    // A long path or address is better at the margin than broken.
    const std::size_t margin = indent + size > width ? 0 : indent;
    if (size > 0 && column > margin && column + start + size > width) {
      wrapped += '\n' + std::string(margin, ' ');
      column = margin;
    } else {
      wrapped.append(start, ' ');
      column += start;
    }
    wrapped += word;
    column += size;
    line.remove_prefix(end);
  }
  return wrapped;
}

bool is_for_copying(std::string_view text) {
  const std::string_view first_word = text.substr(0, text.find(' '));
  const bool is_command = first_word == "git" || text.starts_with("patch -") ||
                          first_word == "rook" || first_word.ends_with("/rook");
  const bool is_json = text.starts_with("{\"") || (text.starts_with('[') && text.ends_with(']')) ||
                       (text.starts_with('"') && text.ends_with('"'));
  return (is_command && !text.ends_with('.')) || is_json;
}

// Under the last column that starts in the left half, or else a little further in than the line.
std::size_t hanging_indent(std::string_view plain, std::size_t margin, std::size_t width) {
  std::size_t indent = margin + gap;
  for (std::size_t at = plain.find("  ", margin); at != npos; at = plain.find("  ", at)) {
    at = plain.find_first_not_of(' ', at);
    const std::size_t column = count_characters(plain.substr(0, at));
    if (column <= width / 2) indent = column;
  }
  return std::min(indent, width / 2);
}

std::string fit_line(std::string_view line, std::size_t width) {
  const std::string plain = without_terminal_codes(line);
  const std::size_t margin = plain.find_first_not_of(' ');
  if (count_characters(plain) <= width || margin == npos || is_for_copying(plain.substr(margin))) {
    return std::string(line);
  }
  // A command after a label gets a line of its own.
  const std::size_t label_end = line.rfind(":  ");
  const std::size_t rest = label_end == npos ? npos : line.find_first_not_of(' ', label_end + 1);
  if (rest != npos && is_for_copying(without_terminal_codes(line.substr(rest)))) {
    return fmt::format("{}\n{:{}}{}", line.substr(0, label_end + 1), "", margin + gap,
                       line.substr(rest));
  }
  return wrap_line(line, hanging_indent(plain, margin, width), width);
}

}  // namespace

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

std::string wrap_lines(std::string_view text, std::size_t width) {
  std::string wrapped;
  bool is_in_diff = false;
  for (std::size_t end = text.find('\n'); end != npos; end = text.find('\n')) {
    const std::string_view line = text.substr(0, end);
    is_in_diff = !line.empty() && (is_in_diff || line.find("@@ -") != npos);
    wrapped += (is_in_diff ? std::string(line) : fit_line(line, width)) + '\n';
    text.remove_prefix(end + 1);
  }
  return wrapped + fit_line(text, width);
}

std::string as_table(const std::vector<Row>& rows, std::size_t width) {
  std::size_t column = 2 * gap;
  for (const Row& row : rows) {
    const std::size_t needed = width_of(row.label) + 2 * gap;
    if (needed <= width / 2) column = std::max(column, needed);
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line = std::string(gap, ' ') + row.label;
    if (width_of(line) + gap > column) table += std::exchange(line, "") + '\n';
    line.append(column - width_of(line), ' ');
    std::string text = row.text;
    std::ranges::replace(text, '\n', ' ');
    table += wrap_line(line + text, column, width) + '\n';
  }
  return table;
}

std::string in_columns(const std::vector<std::string>& names, std::size_t width) {
  constexpr std::size_t max_names = 100;
  const std::size_t shown = std::min(names.size(), max_names);
  std::size_t column_width = gap;
  for (std::size_t at = 0; at < shown; ++at)
    column_width = std::max(column_width, width_of(names[at]) + gap);
  const std::size_t columns = std::max<std::size_t>(width / column_width, 1);

  std::string text;
  for (std::size_t at = 0; at < shown; ++at) {
    const bool ends_row = (at + 1) % columns == 0 || at + 1 == shown;
    text += names[at] + (ends_row ? "\n" : std::string(column_width - width_of(names[at]), ' '));
  }
  if (shown < names.size()) text += "and " + with_thousands(names.size() - shown) + " more\n";
  return text;
}

}  // namespace rook::cli
