#pragma once

#include <string_view>

namespace rook {

// Whether a variable or an option is named like a key, a token or a password. It goes by whole
// words, since an app that is denied KEYBOARD_LAYOUT or PASSENGER_PORT may not start.
bool names_credential(std::string_view name);

// Whether a field or variable might hold one. It takes more names, since to mask a value too many
// costs little.
bool sounds_secret(std::string_view name);

}  // namespace rook
