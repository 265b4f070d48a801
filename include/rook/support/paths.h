#pragma once

#include <filesystem>

namespace rook {

// Absolute, and with every link resolved as far as it exists. Empty if links loop.
std::filesystem::path real_path(const std::filesystem::path& path);

// Whether `path` is `folder` or lies under it, going by the text of two normal paths.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// The same, going by where their links lead. Nothing is within a folder with no name.
bool leads_into(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace rook
