#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Changes to a project's files, in memory. Every path is relative to the project's folder.
namespace rook::git {

struct File {
  enum class Kind : std::uint8_t { plain, executable, link };

  std::string content;  // A link's target.
  Kind kind = Kind::plain;

  bool operator==(const File&) const = default;
};

struct FileChange {
  std::filesystem::path path;
  std::optional<File> file;  // Empty if it is deleted.

  bool operator==(const FileChange&) const = default;
};

using Changes = std::vector<FileChange>;

// Gives a file as it is before the changes; empty if there is none.
using FileSource = std::function<std::optional<File>(const std::filesystem::path&)>;

// What a patch would do. It takes the output of `git diff`, `git format-patch` and `diff -u`, with
// paths relative to the project, or to the repository if the project is at `prefix` inside it.
// Throws Error, naming the file and the hunk, for a patch that does not apply or that names a path
// outside the project.
Changes apply_patch(std::string_view patch, const FileSource& before,
                    const std::filesystem::path& prefix = {});

// A patch that `git apply` and `patch -p1` take in the project's folder.
std::string write_patch(const Changes& changes, const FileSource& before);

}  // namespace rook::git
