#include "names/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "mistakes.h"
#include "rook/model/rule.h"
#include "rook/support/nearest.h"
#include "rook/support/text.h"

namespace rook::model {
namespace {

using Path = std::span<const std::string>;

using TestedPaths = std::set<std::vector<std::string>>;

std::size_t offset_of_last(Path path, std::string_view source, std::size_t start) {
  auto offset = start;
  for (std::size_t index = 1; index < path.size(); ++index) {
    offset = source.find(path[index], offset + path[index - 1].size());
    if (offset == std::string_view::npos) return start;
  }
  return offset;
}

std::string hint_for(const std::string& name, const Names& parent) {
  const auto choices = parent.listed();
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
                                 std::string_view source, const TestedPaths& tested) {
  const Names* parent = &visible;
  for (std::size_t length = 1; length <= reference.path.size() && !parent->open; ++length) {
    const auto path = Path(reference.path).first(length);
    if (const Names* member = parent->find(path.back())) {
      parent = member;
      continue;
    }
    // Whoever asks has() about a field expects that it may be missing.
    if (length > 1 && tested.contains(std::vector(path.begin(), path.end()))) return std::nullopt;
    return describe_unknown(path, *parent, offset_of_last(path, source, reference.offset));
  }
  return check_header_case(reference, source);
}

}  // namespace

Names Names::closed(const std::vector<std::string>& names, std::string advice) {
  Names result;
  result.open = false;
  result.advice = std::move(advice);
  for (const auto& name : names)
    result.add(name);
  return result;
}

void Names::add(const std::string& name, const Names& names) {
  if (members_.use_count() != 1) {
    members_ = std::make_shared<Members>(members_ ? *members_ : Members());
  }
  const auto [member, added] = members_->try_emplace(name, names);
  if (!added) member->second.merge(names);
}

void Names::merge(const Names& other) {
  open = open || other.open;
  if (!members_) {
    advice = other.advice;
    members_ = other.members_;
  }
  if (!other.members_ || other.members_ == members_) return;
  for (const auto& [name, names] : *other.members_)
    add(name, names);
}

const Names* Names::find(std::string_view name) const {
  if (!members_) return nullptr;
  const auto found = members_->find(name);
  return found == members_->end() ? nullptr : &found->second;
}

std::vector<std::string> Names::listed() const {
  std::vector<std::string> names;
  if (!members_) return names;
  for (const auto& member : *members_)
    names.push_back(member.first);
  return names;
}

std::vector<UnknownName> find_unknown_names(const Names& visible, std::string_view source,
                                            const std::vector<expr::Reference>& references) {
  TestedPaths tested;
  for (const auto& reference : references) {
    if (reference.only_tested) tested.insert(reference.path);
  }
  std::vector<UnknownName> found;
  std::size_t uses = 0;
  for (const auto& reference : references) {
    const auto unknown = check(reference, visible, source, tested);
    if (!unknown) continue;
    if (std::ranges::count(found, unknown->message, &UnknownName::message) == 0) {
      found.push_back(*unknown);
    }
    if (++uses > max_mistakes_shown) break;
  }
  return found;
}

}  // namespace rook::model
