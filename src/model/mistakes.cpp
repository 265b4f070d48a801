#include "mistakes.h"

#include <algorithm>

#include "rook/support/text.h"

namespace rook::model {
namespace {

constexpr std::size_t block_bytes = 256;

}  // namespace

Mistakes::Mistakes(const SourceFile& file) : file_(file) {
  const std::string_view text = file.text;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    line_starts_.push_back(end + 1);
  for (std::size_t start = 0; start < text.size(); start += block_bytes) {
    characters_before_block_.push_back(characters_before_block_.back() +
                                       count_characters(text.substr(start, block_bytes)));
  }
}

// SourceFile::position_at reads the file from its start, which is too slow for every request. So is
// reading the line from its start, since a generated model may have only one.
Position Mistakes::position_at(std::size_t offset) const {
  offset = std::min(offset, file_.text.size());
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const auto column = characters_before(offset) - characters_before(*std::prev(next_line));
  return {.line = static_cast<int>(next_line - line_starts_.begin()),
          .column = static_cast<int>(column) + 1};
}

std::size_t Mistakes::characters_before(std::size_t offset) const {
  const auto within = offset % block_bytes;
  return characters_before_block_[offset / block_bytes] +
         count_characters(std::string_view(file_.text).substr(offset - within, within));
}

void Mistakes::add(std::size_t offset, std::string message, std::string hint) {
  hints_.emplace(std::pair(offset, std::move(message)), std::move(hint));
}

std::vector<Diagnostic> Mistakes::first_few() const {
  std::vector<Diagnostic> diagnostics;
  for (const auto& [key, hint] : hints_) {
    if (diagnostics.size() == max_mistakes_shown) break;
    diagnostics.push_back({position_at(key.first), key.second, hint});
  }
  return diagnostics;
}

void Mistakes::raise() const {
  auto diagnostics = first_few();
  if (const auto more = hints_.size() - diagnostics.size(); more > 0) {
    diagnostics.push_back({{}, "and " + counted(more, "more mistake"), {}});
  }
  throw SourceError(file_, std::move(diagnostics));
}

void Mistakes::raise_early() const {
  auto diagnostics = first_few();
  diagnostics.push_back({{}, "and perhaps more mistakes, since rook stopped looking", {}});
  throw SourceError(file_, std::move(diagnostics));
}

}  // namespace rook::model
