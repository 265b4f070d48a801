#pragma once

#include <filesystem>

#include "rook/support/descriptor.h"

// How a run keeps its folders from being removed by another rook. A lock lasts as long as its
// descriptor, and so ends with the process, however that ends. No link is followed.
namespace rook {

// Any number of runs may hold a folder. Empty if it is not there.
Descriptor hold_folder(const std::filesystem::path& folder);

// As make_private_folder and then hold_folder, even if it is removed in between.
Descriptor make_held_folder(const std::filesystem::path& folder);

// For its removal. Empty if anybody holds it.
Descriptor seize_folder(const std::filesystem::path& folder);

}  // namespace rook
