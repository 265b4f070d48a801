#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "rook/support/error.h"

namespace rook {

// Reading and writing throw Error, naming the file and the cause.

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = 64 << 20);

// Reads text however it was saved, as decode_source does.
SourceFile read_source(const std::filesystem::path& path, std::size_t max_bytes);

// A reader sees the old content or the new, never a part. Creates missing folders.
void write_file(const std::filesystem::path& path, std::string_view content);

// As write_file, but returns false and changes nothing if the file exists.
bool write_new_file(const std::filesystem::path& path, std::string_view content);

// As write_file, but from the moment that the file exists only its owner can read it.
void write_private_file(const std::filesystem::path& path, std::string_view content);

// Makes a folder that only its owner can open, unless it exists. If that fails, so will the write
// that follows, with the better message.
void make_private_folder(const std::filesystem::path& folder);

// write_file makes a draft beside its destination, which stays if rook is killed just then. This
// removes those in a folder. Nobody may be writing there, which a FolderLock can see to.
void remove_drafts(const std::filesystem::path& folder);

// `code` is a value of errno.
Error cannot_write(const std::filesystem::path& path, int code);

}  // namespace rook
