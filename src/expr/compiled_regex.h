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

namespace rook::expr {

// A compiled RE2 pattern. Safe to use from several threads.
class Regex {
 public:
  // Group 0 is the whole match. A group that took no part in the match is empty.
  using Groups = std::vector<std::optional<std::string_view>>;

  explicit Regex(const std::string& pattern);
  ~Regex();

  // Why the pattern did not compile, if it did not.
  std::optional<std::string> problem() const;
  // Grows with the work of compiling it, and of matching one character at worst.
  std::size_t program_size() const;

  bool occurs_in(std::string_view text) const;
  // Of the first match, up to group number `last_group`; none if nothing matches.
  Groups search(std::string_view text, int last_group) const;

 private:
  std::unique_ptr<const re2::RE2> compiled_;
};

}  // namespace rook::expr
