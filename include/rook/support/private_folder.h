#pragma once

#include <filesystem>

namespace rook {

// Makes a folder that only its owner can open, unless it exists. If that fails, so will the write
// that follows, with the better message.
void make_private_folder(const std::filesystem::path& folder);

}  // namespace rook
