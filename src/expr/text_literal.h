#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rook::expr {

bool starts_text_literal(std::string_view rest);
// Reads the quoted text at `offset`, and moves `offset` past it. Throws ExpressionError.
std::string read_text_literal(std::string_view source, std::size_t& offset);

}  // namespace rook::expr
