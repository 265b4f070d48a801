#pragma once

#include <filesystem>
#include <string_view>

namespace rook {

// As write_file, but from the moment that the file exists only its owner can read it.
void write_private_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rook
