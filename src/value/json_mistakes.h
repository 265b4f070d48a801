#pragma once

#include <cstddef>
#include <string>

#include "rook/support/error.h"

namespace rook {

// The parser says what it expected at `offset`. This looks there for the usual causes.
Diagnostic explain_json_error(const SourceFile& file, std::size_t offset,
                              const std::string& parser_message);

}  // namespace rook
