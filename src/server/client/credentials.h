#pragma once

#include <filesystem>
#include <optional>
#include <string>

// What the terminal keeps in rook's home about servers. All of it throws Error.
namespace rook::server {

struct Credentials {
  std::string server;  // An origin. The token is sent nowhere else.
  std::string token;
  std::string name;
  std::string expires_at;
};

std::filesystem::path credentials_file(const std::filesystem::path& home);
std::optional<Credentials> load_credentials(const std::filesystem::path& home);
void save_credentials(const std::filesystem::path& home, const Credentials& credentials);
// Where the user last signed in, even if they have signed out since.
std::optional<std::string> last_server(const std::filesystem::path& home);

}  // namespace rook::server
