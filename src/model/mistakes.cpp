#include "mistakes.h"

#include <algorithm>

#include "rook/support/text.h"

namespace rook::model {
namespace {

constexpr std::size_t max_shown = 50;

}  // namespace

Mistakes::Mistakes(const SourceFile& file) : file_(file) {
  for (std::size_t offset = 0; offset < file.text.size(); ++offset) {
    if (file.text[offset] == '\n') line_starts_.push_back(offset + 1);
  }
}

// SourceFile::position_at reads the file from its start, which is too slow for every request.
Position Mistakes::position_at(std::size_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const auto start = *std::prev(next_line);
  const auto before = std::string_view(file_.text).substr(start, offset - start);
  return {.line = static_cast<int>(next_line - line_starts_.begin()),
          .column = static_cast<int>(count_characters(before)) + 1};
}

void Mistakes::add(std::size_t offset, std::string message, std::string hint) {
  hints_.emplace(std::pair(offset, std::move(message)), std::move(hint));
}

void Mistakes::raise() const {
  std::vector<Diagnostic> diagnostics;
  for (const auto& [key, hint] : hints_) {
    if (diagnostics.size() == max_shown) {
      diagnostics.push_back({{}, "and " + counted(hints_.size() - max_shown, "more mistake"), {}});
      break;
    }
    diagnostics.push_back({position_at(key.first), key.second, hint});
  }
  throw SourceError(file_, std::move(diagnostics));
}

}  // namespace rook::model
