#pragma once

#include <string>
#include <string_view>

// Git writes an unusual file name as a C string literal.
namespace rook::git {

std::string quote_name(std::string_view name);
// Takes a quoted name off the start of `text`, which begins with its opening quote.
std::string take_quoted_name(std::string_view& text);

}  // namespace rook::git
