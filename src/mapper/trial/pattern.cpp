#include "trial/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <cassert>

namespace rook::mapper::trial {

Pattern::Pattern(const std::string& source) : compiled_(std::make_shared<re2::RE2>(source)) {
  assert(compiled_->ok());
}

bool Pattern::occurs_in(std::string_view text) const {
  return re2::RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<std::string> Pattern::first(std::string_view text) const {
  const auto found = all(text);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<std::string> Pattern::all(std::string_view text) const {
  std::vector<std::string> found;
  for (const auto& match : groups(text)) {
    const auto used = std::ranges::find_if(match, [](const auto& part) { return !part.empty(); });
    if (used != match.end()) found.push_back(*used);
  }
  return found;
}

std::vector<std::vector<std::string>> Pattern::groups(std::string_view text) const {
  const re2::StringPiece whole(text.data(), text.size());
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> parts(static_cast<std::size_t>(count));
  std::vector<std::vector<std::string>> matches;
  std::size_t from = 0;
  while (from < text.size() &&
         compiled_->Match(whole, from, text.size(), re2::RE2::UNANCHORED, parts.data(), count)) {
    auto& match = matches.emplace_back();
    for (std::size_t group = 1; group < parts.size(); ++group) {
      match.emplace_back(parts[group].begin(), parts[group].end());
    }
    from = std::max(from + 1, static_cast<std::size_t>(parts[0].end() - whole.begin()));
  }
  return matches;
}

std::string Pattern::replace(std::string text, const std::string& rewrite) const {
  re2::RE2::GlobalReplace(&text, *compiled_, rewrite);
  return text;
}

}  // namespace rook::mapper::trial
