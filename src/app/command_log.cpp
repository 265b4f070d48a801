#include "command_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "rook/support/files.h"
#include "rook/support/log.h"
#include "rook/support/text.h"

namespace rook::app {
namespace {

constexpr std::size_t shown_lines = 25;
constexpr std::size_t max_line_characters = 400;

// Redacting comes before any cut, since part of a secret would not be recognised.
std::string cleaned(std::string_view output, const Secrets& secrets) {
  return secrets.redact(without_terminal_codes(output));
}

}  // namespace

std::string CommandLog::tail(std::string_view output) const {
  const std::string text = cleaned(output, secrets_);
  std::deque<std::string> lines;
  for (std::string_view rest = text; !rest.empty() && lines.size() < shown_lines;) {
    const auto start = rest.find_last_of("\r\n") + 1;  // Wraps to 0 on the first line.
    const auto line = rest.substr(start);
    if (!line.empty()) lines.push_front(shorten(printable(line), max_line_characters));
    rest = rest.substr(0, std::max<std::size_t>(start, 1) - 1);
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

bool CommandLog::save(std::string_view output) const {
  try {
    write_file(file_, cleaned(output, secrets_));
    return true;
  } catch (const Error& error) {
    log_debug(error.what());
    return false;
  }
}

std::string CommandLog::save_for_hint(std::string_view output, std::string_view advice) const {
  const auto lines = tail(output);
  std::string hint =
      lines.empty() ? "It printed nothing.\n" : fmt::format("Its output ends:\n{}\n", lines);
  if (save(output)) hint += fmt::format("The log is {}\n", file_.string());
  return hint.append(advice);
}

}  // namespace rook::app
