#pragma once

#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::model {

struct Document {
  Value root;
  // The first few places that may not say what was meant: repeated keys, of which the last counts,
  // and curly quotes or no-break spaces, which are taken as text.
  std::vector<Diagnostic> doubts;
};

// Reads JSON or YAML other than a model, such as an API description. Every key is text (`200:` is
// "200"), tags other than `!!str` are ignored, a number that rook cannot hold is text, and only the
// first document is read. Throws SourceError.
Document read_document(const SourceFile& file);

}  // namespace rook::model
