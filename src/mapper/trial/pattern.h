#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace rook::mapper::trial {

// One of rook's own regular expressions. Of a match it gives the first group that took part.
class Pattern {
 public:
  explicit Pattern(const std::string& source);

  bool occurs_in(std::string_view text) const;
  std::optional<std::string> first(std::string_view text) const;
  std::vector<std::string> all(std::string_view text) const;
  // Every group of every match.
  std::vector<std::vector<std::string>> groups(std::string_view text) const;
  // `rewrite` may hold \1.
  std::string replace(std::string text, const std::string& rewrite) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace rook::mapper::trial
