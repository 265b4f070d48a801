#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace rook::app {

// Copies a repo into an existing folder, less `left_out`, git's data, Python's caches, and what is
// unreadable or no file, folder or link. All paths are canonical. Throws Error and Interrupted.
void copy_repo(const std::filesystem::path& repo, const std::filesystem::path& copy,
               const std::vector<std::filesystem::path>& left_out);

// These change `root`/`relative` and follow no link below `root`: they replace what is in the way.
// The first two are safe even from a link that is made meanwhile. They throw Error.
void write_beneath(const std::filesystem::path& root, const std::filesystem::path& relative,
                   std::string_view content, bool is_executable = false);
void link_beneath(const std::filesystem::path& root, const std::filesystem::path& relative,
                  const std::filesystem::path& target);
void remove_beneath(const std::filesystem::path& root, const std::filesystem::path& relative);

// Removes read-only folders too. Returns whether nothing is left.
bool remove_tree(const std::filesystem::path& folder);

}  // namespace rook::app
