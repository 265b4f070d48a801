#include "patch/reader.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "rook/support/text.h"

namespace rook::git {
namespace {

constexpr const char* make_it_again = "Make the patch again with `git diff` or `diff -u`.";

struct Range {
  std::size_t start = 0;
  std::size_t count = 1;
};

bool take_number(std::string_view& text, std::string_view lead, std::size_t& number) {
  if (!text.starts_with(lead)) return false;
  const auto [end, error] = std::from_chars(text.begin() + lead.size(), text.end(), number);
  text = {end, text.end()};
  return error == std::errc();
}

std::optional<Range> take_range(std::string_view& text, std::string_view lead) {
  Range range;
  if (!take_number(text, lead, range.start)) return std::nullopt;
  if (text.starts_with(',') && !take_number(text, ",", range.count)) return std::nullopt;
  return range;
}

}  // namespace

std::string_view PatchReader::peek(std::size_t ahead) const {
  return next_ + ahead < lines_.size() ? without_line_end(lines_[next_ + ahead]) : "";
}

bool PatchReader::at_file_names() const {
  return peek().starts_with("--- ") && peek(1).starts_with("+++ ") && peek(2).starts_with("@@");
}

Error PatchReader::mistake(std::string_view message, std::string hint) const {
  return Error(fmt::format("line {} of the patch: {}", next_ + 1, printable(message)),
               hint.empty() ? make_it_again : std::move(hint));
}

std::vector<Hunk> PatchReader::take_hunks(std::string_view file_name, bool drop_returns) {
  std::vector<Hunk> hunks;
  while (peek().starts_with("@@")) {
    hunks.push_back(
        take_hunk(fmt::format("hunk {} of {}", hunks.size() + 1, file_name), drop_returns));
    while (!at_end() && peek().empty())
      take();
  }
  return hunks;
}

Hunk PatchReader::take_hunk(std::string_view title, bool drop_returns) {
  std::string_view header = peek();
  auto old_lines = take_range(header, "@@ -");
  auto new_lines = take_range(header, " +");
  if (!old_lines || !new_lines) {
    throw mistake(fmt::format("{} does not start like '@@ -12,7 +12,8 @@'", title));
  }
  // An empty range names the line before it.
  const bool names_first_line = old_lines->count > 0 && old_lines->start > 0;
  Hunk hunk{next_ + 1, old_lines->start - (names_first_line ? 1 : 0), {}};
  take();

  const std::string miscounted =
      fmt::format("{} does not have the lines that its @@ counts", title);
  while (old_lines->count > 0 || new_lines->count > 0) {
    // Editors and mailers strip the space from an empty line of context.
    const char sign = peek().empty() ? ' ' : peek().front();
    const bool is_old = sign == ' ' || sign == '-';
    const bool is_new = sign == ' ' || sign == '+';
    if (at_end() || (!is_old && !is_new) || (is_old && old_lines->count-- == 0) ||
        (is_new && new_lines->count-- == 0)) {
      throw mistake(miscounted);
    }
    hunk.lines.push_back(take_hunk_line(drop_returns));
  }
  if (at_stray_change()) throw mistake(miscounted);
  return hunk;
}

HunkLine PatchReader::take_hunk_line(bool drop_return) {
  const bool has_sign = !peek().empty();
  const std::string_view raw = take();
  HunkLine line{has_sign ? raw.front() : ' ', std::string(raw.substr(has_sign ? 1 : 0))};
  if (line.text.ends_with('\n')) line.text.pop_back();
  if (drop_return && line.text.ends_with('\r')) line.text.pop_back();
  // "\ No newline at end of file", in any language.
  if (peek().starts_with('\\')) {
    take();
  } else {
    line.text += '\n';
  }
  return line;
}

// Skipping such a line would apply a part of what its author meant.
bool PatchReader::at_stray_change() const {
  std::size_t ahead = 0;
  while (peek(ahead).starts_with(' '))
    ++ahead;
  const std::string_view line = peek(ahead);
  const bool is_signature = line == "-- " || line == "--";
  return line.starts_with('+') ||
         (line.starts_with('-') && !is_signature && !line.starts_with("--- "));
}

}  // namespace rook::git
