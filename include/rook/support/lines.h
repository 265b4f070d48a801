#pragma once

#include <string>
#include <string_view>

namespace rook {

// Printable, with spaces for its line ends and tabs.
std::string on_one_line(std::string_view text);

// As many of a command's last lines as fit on a screen, in valid UTF-8.
std::string last_lines(std::string_view output);

}  // namespace rook
