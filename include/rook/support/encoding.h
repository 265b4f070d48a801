#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "rook/support/error.h"

namespace rook {

// Editors and shells save text as UTF-8 or UTF-16, with or without a byte order mark, and with any
// line ends. All text that rook reads from a file goes through here.

// UTF-8 with no mark. Line ends are kept, and so are bytes that are no text.
std::string to_utf8(std::string bytes);
// The same, with "\n" line ends.
std::string decode_text(std::string bytes);
// The same, but throws SourceError at the first byte that is no text.
SourceFile decode_source(std::string name, std::string bytes);

// For a file of which rook wants only the gist: what is no text becomes U+FFFD. Throws as
// read_file.
std::string read_as_text(const std::filesystem::path& path, std::size_t max_bytes);

// `text`, which is as decode_text gives it, in the encoding and with the line ends of `original`.
std::string encode_like(std::string_view text, std::string_view original);
// As write_file, but a file that exists keeps its encoding and its line ends.
void rewrite_text(const std::filesystem::path& path, std::string_view text);

}  // namespace rook
