#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "rook/value/value.h"

// YAML as a person would lay it out. yaml-cpp's emitter has no say in line width or comments.
namespace rook::model::write {

// On one line, and safe inside brackets.
std::string flow(const Value& value);
// `key: value` in whole lines; on one if it fits.
std::string entry(const std::string& key, const Value& value, std::size_t indent);
// One line or more for each key of the map.
std::string entries(const Value& map, std::size_t indent);
// As entries(), as one item of a list.
std::string item(const Value& map, std::size_t indent);
// `key:` alone, before lines that are indented further.
std::string heading(const std::string& key, std::size_t indent);
// Wrapped comment lines; nothing for empty text.
std::string comment(std::string_view text, std::size_t indent);

}  // namespace rook::model::write
