#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "rook/support/error.h"

namespace rook {

// All of these throw Error, naming the file and the cause.

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = 64 << 20);

// Reads text however it was saved, as decode_source does.
SourceFile read_source(const std::filesystem::path& path, std::size_t max_bytes);

// A reader sees the old content or the new, never a part. Creates missing folders.
void write_file(const std::filesystem::path& path, std::string_view content);

// As write_file, but returns false and changes nothing if the file exists.
bool write_new_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rook
