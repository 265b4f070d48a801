#include "compiled_regex.h"

#include <re2/re2.h>

#include <algorithm>

namespace rook::expr {

Regex::Regex(const std::string& pattern)
    : compiled_(std::make_unique<const RE2>(pattern, RE2::Quiet)) {}

Regex::~Regex() = default;

std::optional<std::string> Regex::problem() const {
  if (compiled_->ok()) return std::nullopt;
  return compiled_->error();
}

std::size_t Regex::program_size() const {
  return static_cast<std::size_t>(std::max(compiled_->ProgramSize(), 0));
}

bool Regex::occurs_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

Regex::Groups Regex::search(std::string_view text, int last_group) const {
  const int count = std::min(last_group, compiled_->NumberOfCapturingGroups()) + 1;
  std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(count));
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, pieces.data(),
                        count)) {
    return {};
  }
  Groups groups;
  for (const auto& piece : pieces) {
    groups.emplace_back();
    if (piece.data() != nullptr) groups.back().emplace(piece.data(), piece.size());
  }
  return groups;
}

}  // namespace rook::expr
