#include "rook/support/error.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"

namespace rook {
namespace {

constexpr std::size_t max_shown_characters = 140;

std::string_view line_of(std::string_view text, int line) {
  for (int skipped = 1; skipped < line; ++skipped) {
    const auto end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

// Tabs become spaces, so that the caret lines up whatever the terminal's tab stops are.
std::string for_display(std::string_view source) {
  std::string shown = printable(source);
  std::ranges::replace(shown, '\t', ' ');
  return shown;
}

std::string render_all(const SourceFile& file, const std::vector<Diagnostic>& diagnostics) {
  std::string rendered;
  for (const auto& diagnostic : diagnostics) {
    if (!rendered.empty()) rendered += '\n';
    rendered += file.render(diagnostic);
  }
  return rendered;
}

}  // namespace

Position SourceFile::position_at(std::size_t byte_offset) const {
  const auto before = std::string_view(text).substr(0, byte_offset);
  const auto line_start = before.rfind('\n') + 1;  // Wraps to 0 on the first line.
  return {.line = static_cast<int>(std::ranges::count(before, '\n')) + 1,
          .column = static_cast<int>(count_characters(before.substr(line_start))) + 1};
}

std::string SourceFile::render(const Diagnostic& diagnostic) const {
  const auto [line, column] = diagnostic.position;
  const auto message = printable(diagnostic.message);
  const auto hint = printable(diagnostic.hint);
  if (line == 0) {
    return fmt::format("{}: error: {}{}{}", printable(name), message, hint.empty() ? "" : "\n  ",
                       hint);
  }

  auto source = line_of(text, line);
  auto caret = static_cast<std::size_t>(std::max(column, 1) - 1);
  std::string lead;
  if (caret > max_shown_characters - 20) {
    const auto cut = caret - max_shown_characters / 2;
    source.remove_prefix(character_offset(source, cut));
    caret -= cut;
    lead = "…";
  }
  const auto indent =
      count_characters(lead + for_display(source.substr(0, character_offset(source, caret))));
  return fmt::format("{}:{}:{}: error: {}\n{:>5} | {}{}\n      | {}^{}{}", printable(name), line,
                     column, message, line, lead,
                     for_display(shorten(source, max_shown_characters)), std::string(indent, ' '),
                     hint.empty() ? "" : " ", hint);
}

SourceError::SourceError(const SourceFile& file, std::vector<Diagnostic> diagnostics)
    : Error(render_all(file, diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace rook
