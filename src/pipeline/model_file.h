#pragma once

#include <filesystem>
#include <optional>

#include "rook/model/model.h"
#include "rook/pipeline/options.h"

namespace rook::pipeline {

// Throws Error unless it is a folder, in which rook's own folders and findings really lie.
void check_repo(const std::filesystem::path& repo);

// The one that --model names, or else the project's if it has one.
std::optional<std::filesystem::path> find_model_file(const ProjectOptions& project);
// Where the model is, or would be written.
std::filesystem::path model_file(const ProjectOptions& project);

bool has_approved_rule(const model::Model& model);

}  // namespace rook::pipeline
