#pragma once

#include <string>

namespace rook {

// One word of a command that a person is to read and run: quoted only if it has to be.
std::string shell_word(const std::string& text);

}  // namespace rook
