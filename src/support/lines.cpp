#include "rook/support/lines.h"

#include <algorithm>

#include "rook/support/text.h"

namespace rook {

std::string on_one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::string last_lines(std::string_view output) {
  constexpr std::size_t most_bytes = 2000;
  if (output.size() > most_bytes) {
    // The extra byte shows if a line starts next. A last line that is too long is cut.
    output.remove_prefix(output.size() - most_bytes - 1);
    const std::size_t line_end = output.find('\n');
    output.remove_prefix(line_end < output.size() - 1 ? line_end + 1 : 1);
  }
  return to_valid_utf8(std::string(output));
}

}  // namespace rook
