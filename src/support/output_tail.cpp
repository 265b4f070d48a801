#include "output_tail.h"

namespace rook {

void OutputTail::append(std::string_view text) {
  kept_ += text;
  // Cutting seldom keeps the cost of a byte constant. The extra byte shows if a line starts next.
  if (kept_.size() > 2 * max_bytes_) kept_.erase(0, kept_.size() - max_bytes_ - 1);
}

std::string OutputTail::text() const {
  if (kept_.size() <= max_bytes_) return kept_;
  const auto line_end = kept_.find_first_of("\r\n", kept_.size() - max_bytes_ - 1);
  return line_end == std::string::npos ? std::string() : kept_.substr(line_end + 1);
}

}  // namespace rook
