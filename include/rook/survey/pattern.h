#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace rook::survey {

struct Match {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<std::string> groups;  // The whole match is the first.

  const std::string& operator[](std::size_t group) const { return groups.at(group); }
  // For patterns whose alternatives each have a group of their own.
  std::string first_group() const;
};

// A regular expression over bytes. It takes linear time, whatever a repo holds.
class Pattern {
 public:
  explicit Pattern(const std::string& expression);

  bool occurs_in(std::string_view text) const;
  std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
  std::vector<Match> find_all(std::string_view text) const;
  // The first group that is not empty in the first match; empty if there is none.
  std::string extract(std::string_view text) const;
  // The same of each match that has one, and the first of those.
  std::vector<std::string> all(std::string_view text) const;
  std::optional<std::string> first(std::string_view text) const;
  // `rewrite` may hold \1 and the like.
  std::string replace_all(std::string text, const std::string& rewrite) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace rook::survey
