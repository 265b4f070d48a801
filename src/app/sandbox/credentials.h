#pragma once

#include <string>
#include <string_view>

namespace rook::app {

// The text with no user, password or query in any of its URLs.
std::string without_url_credentials(std::string_view text);

// Whether a package manager's setting says where or how packages are fetched. Case and the choice
// of `-` or `_` do not matter.
bool is_mirror_setting(std::string_view key);

// What a sandbox may have of a file of `key = value` lines: headings, mirror settings, and the
// versions under `[tools]`.
std::string mirror_settings_of(std::string_view text);

// Maven's settings.xml without its accounts and properties.
std::string maven_mirror_settings_of(std::string_view text);

}  // namespace rook::app
