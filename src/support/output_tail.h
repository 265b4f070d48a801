#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rook {

// The end of a stream of text, in bounded memory.
class OutputTail {
 public:
  explicit OutputTail(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  void append(std::string_view text);
  // Starts at the start of a line, since half of a secret could not be redacted.
  std::string text() const;

 private:
  std::size_t max_bytes_;
  std::string kept_;
};

}  // namespace rook
