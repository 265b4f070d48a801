#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace rook::mapper {

// A text that a pattern matches.
struct PatternSample {
  std::string text;
  // Its longest stretch in which each character may be any of `alphabet`.
  std::size_t run_start = 0;
  std::size_t run_length = 0;
  std::string alphabet;
};

// Empty if RE2 cannot read the pattern, as when it looks ahead.
std::optional<bool> pattern_matches(const std::string& pattern, const std::string& text);
std::optional<PatternSample> sample_matching(const std::string& pattern, std::size_t min_length = 0,
                                             std::size_t max_length = 200);

}  // namespace rook::mapper
