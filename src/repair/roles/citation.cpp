#include "roles/citation.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "rook/support/text.h"

namespace rook::repair {

int count_lines(std::string_view text) {
  const auto ends = static_cast<int>(std::ranges::count(text, '\n'));
  return text.empty() || text.ends_with('\n') ? ends : ends + 1;
}

Citation with_excerpt(Citation citation, std::string_view text, const Secrets& secrets) {
  constexpr int most_lines = 20;
  constexpr std::size_t longest_line = 200;
  const int last = std::min(citation.last_line, citation.first_line + most_lines - 1);
  std::istringstream lines{std::string(text)};
  std::string line;
  for (int number = 1; number <= last && std::getline(lines, line); ++number) {
    if (number < citation.first_line) continue;
    std::erase(line, '\r');
    citation.excerpt += shorten(to_valid_utf8(secrets.redact(line)), longest_line) + "\n";
  }
  return citation;
}

std::string tell_citations(const std::vector<Citation>& citations) {
  std::string text;
  for (const Citation& citation : citations) {
    text += fmt::format("- {}:{}-{}: {}\n", citation.file, citation.first_line, citation.last_line,
                        citation.remark);
  }
  return text.empty() ? "(none)\n" : text;
}

}  // namespace rook::repair
