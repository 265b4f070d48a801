#include "names/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "rook/model/rule.h"
#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook::model {
namespace {

using Path = std::span<const std::string>;

bool is_tested(Path path, const std::vector<expr::Reference>& references) {
  return std::ranges::any_of(references, [&](const expr::Reference& reference) {
    return reference.only_tested && std::ranges::equal(reference.path, path);
  });
}

std::size_t offset_of_last(Path path, std::string_view source, std::size_t start) {
  auto offset = start;
  for (std::size_t index = 1; index < path.size(); ++index) {
    offset = source.find(path[index], offset + path[index - 1].size());
    if (offset == std::string_view::npos) return start;
  }
  return offset;
}

std::string hint_for(const std::string& name, const Names& parent) {
  std::vector<std::string> choices;
  choices.reserve(parent.members.size());
  for (const auto& [member, names] : parent.members)
    choices.push_back(member);
  auto suggestion = suggest(name, choices);
  if (parent.advice.empty() || nearest(name, choices)) return suggestion;
  return suggestion.empty() ? parent.advice : fmt::format("{}; {}", parent.advice, suggestion);
}

UnknownName describe_unknown(Path path, const Names& parent, std::size_t offset) {
  const auto& name = path.back();
  if (path.size() > 1) {
    const auto owner = fmt::to_string(fmt::join(path.first(path.size() - 1), "."));
    return {offset, fmt::format("'{}' has no '{}'", owner, name), hint_for(name, parent)};
  }
  return {offset, fmt::format("unknown name '{}'", name),
          parse_builtin(name) ? "a builtin needs 'kind: builtin'" : hint_for(name, parent)};
}

std::optional<UnknownName> check_header_case(const expr::Reference& reference,
                                             std::string_view source) {
  const Path path = reference.path;
  if (path.size() < 3 || path[0] != "response" || path[1] != "headers") return std::nullopt;
  const auto lower = lower_ascii(path[2]);
  if (lower == path[2]) return std::nullopt;
  return UnknownName{offset_of_last(path.first(3), source, reference.offset),
                     "the names in 'response.headers' are in lower case",
                     fmt::format("did you mean '{}'?", lower)};
}

std::optional<UnknownName> check(const expr::Reference& reference, const Names& visible,
                                 std::string_view source,
                                 const std::vector<expr::Reference>& references) {
  const Names* parent = &visible;
  for (std::size_t length = 1; length <= reference.path.size() && !parent->open; ++length) {
    const auto path = Path(reference.path).first(length);
    const auto member = parent->members.find(path.back());
    if (member != parent->members.end()) {
      parent = &member->second;
      continue;
    }
    // Whoever asks has() about a field expects that it may be missing.
    if (length > 1 && is_tested(path, references)) return std::nullopt;
    return describe_unknown(path, *parent, offset_of_last(path, source, reference.offset));
  }
  return check_header_case(reference, source);
}

}  // namespace

Names Names::closed(const std::vector<std::string>& names, std::string advice) {
  Names result{.open = false, .advice = std::move(advice)};
  for (const auto& name : names)
    result.add(name);
  return result;
}

void Names::add(const std::string& name, const Names& names) {
  const auto [member, added] = members.try_emplace(name, names);
  if (!added) member->second.merge(names);
}

void Names::merge(const Names& other) {
  open = open || other.open;
  if (members.empty()) advice = other.advice;
  for (const auto& [name, names] : other.members)
    add(name, names);
}

std::vector<UnknownName> find_unknown_names(const Names& visible, std::string_view source,
                                            const std::vector<expr::Reference>& references) {
  std::vector<UnknownName> found;
  for (const auto& reference : references) {
    const auto unknown = check(reference, visible, source, references);
    if (unknown && std::ranges::count(found, unknown->message, &UnknownName::message) == 0) {
      found.push_back(*unknown);
    }
  }
  return found;
}

}  // namespace rook::model
