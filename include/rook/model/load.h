#pragma once

#include <filesystem>

#include "rook/model/model.h"

namespace rook::model {

// Throws SourceError with every mistake that it finds, or Error if the file cannot be read.
Model load_model(const std::filesystem::path& file);
Model parse_model(SourceFile source);

}  // namespace rook::model
