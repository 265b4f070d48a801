#pragma once

#include <string>
#include <vector>

#include "rook/git/patch.h"

namespace rook::repair {

// Language models miscount the lines of a diff, so the Surgeon quotes what it replaces.
struct Edit {
  std::filesystem::path file;
  std::string find;  // Empty to make a new file.
  std::string replace;
};

struct Edited {
  git::Changes patch;
  std::vector<std::string> problems;  // One for each edit that does not apply.
};

// In order: an edit sees those before it.
Edited apply_edits(const std::vector<Edit>& edits, const git::FileSource& before);

}  // namespace rook::repair
