#pragma once

#include <string>

#include "rook/support/error.h"

namespace rook::survey {

// Two copies of a source file with the same lines and columns, each with the other's part blanked.
struct CodeAndProse {
  std::string code;
  std::string prose;  // Comments, docstrings, and the texts that run over several lines.
};

CodeAndProse part_code_from_prose(const SourceFile& file);

}  // namespace rook::survey
