#include "github/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "git_url.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"

namespace rook::ship::github {
namespace {

constexpr const char* public_server = "https://github.com";

std::string address_in(const char* variable) {
  std::string address = variable_or(variable);
  return address.erase(address.find_last_not_of('/') + 1);
}

}  // namespace

std::string server_url() {
  const std::string stated = address_in("GITHUB_SERVER_URL");
  return stated.empty() ? public_server : stated;
}

std::string api_url() {
  std::string stated = address_in("GITHUB_API_URL");
  if (!stated.empty()) return stated;
  return server_url() == public_server ? "https://api.github.com" : server_url() + "/api/v3";
}

std::string token() {
  for (const char* name : {"GITHUB_TOKEN", "GH_TOKEN"}) {
    std::string value = variable_or(name);
    if (value.empty()) continue;
    if (std::ranges::all_of(value, [](unsigned char symbol) { return std::isgraph(symbol); })) {
      return value;
    }
    throw Error(fmt::format("{} holds a space or a control character", name),
                "Set it to the token alone.");
  }
  return {};
}

bool is_private_channel(const std::string& url) {
  const auto parts = parse_git_url(url);
  if (!parts || !parts->is_http()) return false;
  return parts->scheme == "https" || parts->host == "127.0.0.1" || parts->host == "localhost" ||
         parts->host == "[::1]";
}

std::optional<std::string> name_in(const std::string& url) {
  const auto server = parse_git_url(server_url());
  const auto remote = parse_git_url(url);
  if (!server || !remote) return std::nullopt;
  if (remote->host != server->host && remote->host != "www." + server->host &&
      remote->host != "ssh." + server->host) {
    return std::nullopt;
  }
  std::string name = without_git_ending(remote->path);
  if (!server->path.empty() && name.starts_with(server->path + '/')) {
    name.erase(0, server->path.size() + 1);
  }
  return is_owner_and_repo(name) ? std::optional(name) : std::nullopt;
}

}  // namespace rook::ship::github
