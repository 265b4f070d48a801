#include "patch/hunks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::git {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t max_quoted_characters = 70;

// The hunk's lines before the change (without '+') or after it (without '-').
Lines side_without(const Hunk& hunk, char sign) {
  Lines lines;
  for (const HunkLine& line : hunk.lines) {
    if (line.sign != sign) lines.emplace_back(line.text);
  }
  return lines;
}

std::size_t matching_lines(const Lines& file, std::size_t start, const Lines& wanted) {
  std::size_t count = 0;
  while (count < wanted.size() && start + count < file.size() &&
         without_line_end(file[start + count]) == without_line_end(wanted[count])) {
    ++count;
  }
  return count;
}

// The place nearest to `expected`, and not before `first`, that holds `wanted`.
std::optional<std::size_t> find_place(const Lines& file, const Lines& wanted, std::size_t first,
                                      std::size_t expected) {
  const auto fits = [&](std::size_t start) {
    return start >= first && start <= file.size() &&
           matching_lines(file, start, wanted) == wanted.size();
  };
  // With no context, only the line number says where it goes.
  if (wanted.empty()) return fits(expected) ? std::optional(expected) : std::nullopt;
  expected = std::min(expected, file.size());
  for (std::size_t distance = 0; distance <= file.size(); ++distance) {
    if (fits(expected + distance)) return expected + distance;
    if (distance <= expected && fits(expected - distance)) return expected - distance;
  }
  return std::nullopt;
}

std::string quoted(std::string_view line) {
  return shorten(printable(to_valid_utf8(std::string(without_line_end(line)))),
                 max_quoted_characters);
}

// Shows the first difference at the place that comes closest.
std::string explain_misfit(const Lines& file, const Hunk& hunk) {
  const Lines changed = side_without(hunk, '-');
  if (!changed.empty() && find_place(file, changed, 0, hunk.old_start)) {
    return "The file seems to hold this change already.";
  }
  const Lines wanted = side_without(hunk, '+');
  std::size_t best = std::min(hunk.old_start, file.size());
  for (std::size_t start = 0; start < file.size(); ++start) {
    if (matching_lines(file, start, wanted) > matching_lines(file, best, wanted)) best = start;
  }
  const std::size_t matched = matching_lines(file, best, wanted);
  if (matched == wanted.size())
    return "It overlaps the hunk before it, or lies past the file's end.";
  const std::size_t line = best + matched;
  return fmt::format("At line {} it expects: {}\nThe file {}", line + 1, quoted(wanted[matched]),
                     line < file.size() ? "has: " + quoted(file[line]) : "ends before that.");
}

std::string_view line_end(std::string_view line) {
  return line.substr(without_line_end(line).size());
}

// The file's line end, if the hunk was made from a copy with the other kind.
std::optional<std::string_view> other_line_end(const Lines& file, std::size_t start,
                                               const Lines& wanted) {
  for (std::size_t number = 0; number < wanted.size(); ++number) {
    const std::string_view actual = line_end(file[start + number]);
    const std::string_view expected = line_end(wanted[number]);
    if (actual.ends_with('\n') && expected.ends_with('\n') && actual != expected) return actual;
  }
  return std::nullopt;
}

// The patched file, written from the top down.
class Output {
 public:
  explicit Output(const Lines& file) : file_(file) {}

  std::size_t lines_used() const { return next_; }

  void apply(const Hunk& hunk, std::size_t start) {
    const auto ending = other_line_end(file_, start, side_without(hunk, '+'));
    copy_until(start);
    for (const HunkLine& line : hunk.lines) {
      if (line.sign == ' ') {
        copy_until(next_ + 1);
      } else if (line.sign == '-') {
        ++next_;
      } else if (ending && line.text.ends_with('\n')) {
        append(fmt::format("{}{}", without_line_end(line.text), *ending));
      } else {
        append(line.text);
      }
    }
  }

  std::string finish() {
    copy_until(file_.size());
    return std::move(text_);
  }

 private:
  void copy_until(std::size_t end) {
    while (next_ < end)
      append(file_[next_++]);
  }

  // A line that was the last, and had no line end, must not run into one that now follows it.
  void append(std::string_view line) {
    if (!text_.empty() && !text_.ends_with('\n')) text_ += line.ends_with("\r\n") ? "\r\n" : "\n";
    text_ += line;
  }

  const Lines& file_;
  std::size_t next_ = 0;
  std::string text_;
};

}  // namespace

std::string apply_hunks(std::string_view content, const std::vector<Hunk>& hunks,
                        std::string_view file_name) {
  const Lines file = split_lines(content);
  Output output(file);
  std::ptrdiff_t drift = 0;  // How far the last hunk had moved; the next has likely moved as far.
  for (std::size_t number = 0; number < hunks.size(); ++number) {
    const Hunk& hunk = hunks[number];
    const auto stated = static_cast<std::ptrdiff_t>(std::min(hunk.old_start, content.size() + 1));
    const auto expected = static_cast<std::size_t>(std::max<std::ptrdiff_t>(stated + drift, 0));
    const auto start = find_place(file, side_without(hunk, '+'), output.lines_used(), expected);
    if (!start) {
      throw Error(fmt::format("hunk {} of {} does not apply (line {} of the patch)", number + 1,
                              printable(file_name), hunk.patch_line),
                  explain_misfit(file, hunk));
    }
    drift = static_cast<std::ptrdiff_t>(*start) - stated;
    output.apply(hunk, *start);
  }
  return output.finish();
}

}  // namespace rook::git
