#pragma once

#include <optional>
#include <string>

namespace rook::ship {

// "scheme://user@host:port/path", or ssh's short form "user@host:path".
struct GitUrl {
  std::string scheme;  // In lower case, as the host is.
  std::string user;    // With any password.
  std::string host;
  std::string port;
  std::string path;  // With no slash at either end.

  bool is_http() const { return scheme == "https" || scheme == "http"; }
};

// Empty for a local path.
std::optional<GitUrl> parse_git_url(const std::string& text);
// Over HTTP, the user's name too may be a token.
std::string without_credentials(const std::string& url);
// "shop" for "shop.git".
std::string without_git_ending(std::string name);
bool is_owner_and_repo(const std::string& text);

}  // namespace rook::ship
