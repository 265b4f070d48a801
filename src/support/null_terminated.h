#pragma once

#include <string>
#include <vector>

namespace rook {

// The words as exec takes them. They must outlive the result.
inline std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (auto& word : words) {
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace rook
