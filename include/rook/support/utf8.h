#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace rook {

std::string utf8_of_code(std::uint32_t code);
// Whether a cut at this offset would split a character.
bool is_inside_character(std::string_view utf8, std::size_t offset);

}  // namespace rook
