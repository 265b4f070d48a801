#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace rook::app {

// The parts of `text` that are not empty.
inline std::vector<std::string_view> split(std::string_view text,
                                           std::string_view separators = " \t") {
  std::vector<std::string_view> words;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

inline bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list), word) > 0;
}

}  // namespace rook::app
