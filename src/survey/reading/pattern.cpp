#include "rook/survey/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>

namespace rook::survey {

std::string Match::first_group() const {
  const auto found = std::find_if(groups.begin() + 1, groups.end(),
                                  [](const std::string& group) { return !group.empty(); });
  return found == groups.end() ? "" : *found;
}

Pattern::Pattern(const std::string& expression)
    : compiled_(std::make_shared<RE2>(expression, RE2::Latin1)) {
  if (!compiled_->ok()) throw std::logic_error("bad pattern: " + expression);
}

bool Pattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<Match> Pattern::find(std::string_view text, std::size_t from) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(count);
  if (from > text.size() || !compiled_->Match({text.data(), text.size()}, from, text.size(),
                                              RE2::UNANCHORED, pieces.data(), count)) {
    return std::nullopt;
  }
  Match match;
  match.begin = pieces[0].data() - text.data();
  match.end = match.begin + pieces[0].size();
  for (const auto& piece : pieces) {
    match.groups.emplace_back(piece.begin(), piece.end());
  }
  return match;
}

std::vector<Match> Pattern::find_all(std::string_view text) const {
  std::vector<Match> matches;
  std::size_t from = 0;
  while (auto match = find(text, from)) {
    from = std::max(match->end, match->begin + 1);
    matches.push_back(std::move(*match));
  }
  return matches;
}

std::string Pattern::extract(std::string_view text) const {
  const auto match = find(text);
  return match ? match->first_group() : "";
}

std::vector<std::string> Pattern::all(std::string_view text) const {
  std::vector<std::string> found;
  for (const Match& match : find_all(text)) {
    if (std::string group = match.first_group(); !group.empty()) found.push_back(std::move(group));
  }
  return found;
}

std::optional<std::string> Pattern::first(std::string_view text) const {
  const auto found = all(text);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::string Pattern::replace_all(std::string text, const std::string& rewrite) const {
  RE2::GlobalReplace(&text, *compiled_, rewrite);
  return text;
}

}  // namespace rook::survey
