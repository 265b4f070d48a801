#pragma once

#include <cstdint>
#include <string_view>

// What a file's name says of it.
namespace rook::survey {

// TypeScript counts as JavaScript, and Kotlin as Java.
enum class Language : std::uint8_t { other, python, javascript, go, java };
enum class FileKind : std::uint8_t { source, test, note, manifest, other };

Language language_of(std::string_view name);
// "Python", "TypeScript"; empty if the file is no code.
std::string_view language_name(std::string_view name);
FileKind kind_of(std::string_view name);
// Dependencies, build output, rook's own files and files of secrets.
bool is_foreign(std::string_view name);
// Examples, tools and the like, which count only where there is nothing else.
bool is_peripheral(std::string_view name);

}  // namespace rook::survey
