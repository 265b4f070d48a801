#pragma once

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::model {

// Reads JSON or YAML that was not written for rook, such as an API description. Every key is text
// (`200:` is "200"), of repeated keys the last counts, tags other than `!!str` are ignored, a
// number that rook cannot hold is text, and only the first document is read. Throws SourceError.
Value read_document(const SourceFile& file);

}  // namespace rook::model
