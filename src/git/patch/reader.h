#pragma once

#include <string_view>
#include <vector>

#include "patch/parse.h"
#include "rook/support/error.h"

namespace rook::git {

// A place among a patch's lines.
class PatchReader {
 public:
  explicit PatchReader(std::string_view patch) : lines_(split_lines(patch)) {}

  bool at_end() const { return next_ >= lines_.size(); }
  // Without its line end; empty past the last line.
  std::string_view peek(std::size_t ahead = 0) const;
  // With its line end.
  std::string_view take() { return lines_[next_++]; }
  bool at_file_names() const;
  // Reads the hunks that follow. `drop_returns` is for a patch that was itself turned into CRLF.
  std::vector<Hunk> take_hunks(std::string_view file_name, bool drop_returns);
  // Says that the next line is wrong.
  Error mistake(std::string_view message, std::string hint = {}) const;

 private:
  Hunk take_hunk(std::string_view title, bool drop_returns);
  HunkLine take_hunk_line(bool drop_return);
  bool at_stray_change() const;

  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
};

}  // namespace rook::git
