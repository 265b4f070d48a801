#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/git/patch.h"

namespace rook::git {

struct HunkLine {
  char sign = ' ';   // ' ', '-' or '+'.
  std::string text;  // With its line end, if it has one.
};

struct Hunk {
  std::size_t patch_line = 0;
  std::size_t old_start = 0;  // The number of lines before it in the old file.
  std::vector<HunkLine> lines;
};

// One file's part of a patch.
struct FilePatch {
  // As the patch spells them, with any a/ and b/. A side that does not exist may have none.
  std::string old_name;
  std::string new_name;
  bool from_git = false;
  bool creates = false;
  bool deletes = false;
  // After either of these, the names have no a/ and b/.
  bool renames = false;
  bool copies = false;
  std::optional<File::Kind> kind;  // If the patch sets one.
  std::vector<Hunk> hunks;
  std::string binary;  // From its "index" line to the end of git's encoded data.
};

// Skips what surrounds the files' parts, such as a mail's headers. Throws Error.
std::vector<FilePatch> parse_patch(std::string_view patch);

// Each with its line end, if it has one.
std::vector<std::string_view> split_lines(std::string_view text);
std::string_view without_line_end(std::string_view line);

}  // namespace rook::git
