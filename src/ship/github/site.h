#pragma once

#include <optional>
#include <string>

// Which GitHub is meant, and the token for it, from the environment.
namespace rook::ship::github {

// Neither ends in a slash.
std::string server_url();
std::string api_url();
// Empty if none is set. Throws Error for one that cannot be a token.
std::string token();
// Whether a token may travel there: over HTTPS, or within this machine.
bool is_private_channel(const std::string& url);
// "OWNER/REPO", if the URL names a repository on that server.
std::optional<std::string> name_in(const std::string& url);

}  // namespace rook::ship::github
