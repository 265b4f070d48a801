#pragma once

#include <filesystem>

namespace rook {

// write_file makes a draft beside its destination, which stays if rook is killed just then. This
// removes those in a folder. Nobody may be writing there, which a FolderLock can see to.
void remove_drafts(const std::filesystem::path& folder);

}  // namespace rook
