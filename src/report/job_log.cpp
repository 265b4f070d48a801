#include "rook/report/job_log.h"

#include "rook/support/environment.h"

namespace rook::report {

bool runs_on_github() {
  return variable_or("GITHUB_ACTIONS") == "true";
}

// `::stop-commands::` would not do: the runner reads standard output and standard error in no fixed
// order, so an error could arrive after commands were allowed again.
std::string for_job_log(std::string_view text) {
  if (!runs_on_github()) return std::string(text);
  std::string defused;
  bool is_line_start = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool starts_command = is_line_start && text.substr(at).starts_with("::");
    if (starts_command || (byte == '[' && defused.ends_with("##"))) defused += '\\';
    defused += byte;
    // The runner skips any of Unicode's spaces, so only visible ASCII ends a line's start.
    if (byte > ' ' && byte <= '~') is_line_start = false;
    if (byte == '\n' || byte == '\r') is_line_start = true;
  }
  return defused;
}

}  // namespace rook::report
