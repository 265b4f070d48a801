#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "rook/model/model.h"

namespace rook::model {

// `rook run` also takes a model with no actions, since it maps them.
enum class Actions : std::uint8_t { required, optional };

// The project's rook/rook.yaml, or else its rook/rook.yml.
std::optional<std::filesystem::path> find_model_in(const std::filesystem::path& project);

// Throws SourceError with every mistake that it finds, or Error if the file cannot be read.
Model load_model(const std::filesystem::path& file, Actions actions = Actions::required);
Model parse_model(SourceFile source, Actions actions = Actions::required);

}  // namespace rook::model
