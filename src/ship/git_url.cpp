#include "git_url.h"

#include <algorithm>
#include <cctype>

#include "rook/support/text.h"

namespace rook::ship {
namespace {

constexpr auto npos = std::string::npos;

void read_authority(std::string authority, GitUrl& url) {
  if (const std::size_t at = authority.rfind('@'); at != npos) {
    url.user = authority.substr(0, at);
    authority.erase(0, at + 1);
  }
  if (const std::size_t colon = authority.rfind(':'); colon != npos && !authority.ends_with(']')) {
    url.port = authority.substr(colon + 1);
    authority.erase(colon);
  }
  url.host = lower_ascii(authority);
}

std::string without_outer_slashes(std::string path) {
  path.erase(0, path.find_first_not_of('/'));
  return path.erase(path.find_last_not_of('/') + 1);
}

bool is_name(const std::string& text) {
  const auto is_allowed = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 || symbol == '-' || symbol == '_' || symbol == '.';
  };
  return text.find_first_not_of('.') != npos && std::ranges::all_of(text, is_allowed);
}

}  // namespace

std::optional<GitUrl> parse_git_url(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == npos || colon == 0 || text.find('/') < colon) return std::nullopt;
  GitUrl url;
  if (text.compare(colon, 3, "://") != 0) {
    url.scheme = "ssh";
    read_authority(text.substr(0, colon), url);
    url.path = without_outer_slashes(text.substr(colon + 1));
    return url;
  }
  url.scheme = lower_ascii(text.substr(0, colon));
  const std::string rest = text.substr(colon + 3);
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  read_authority(rest.substr(0, slash), url);
  url.path = without_outer_slashes(rest.substr(slash));
  return url;
}

std::string without_credentials(const std::string& url) {
  const auto parts = parse_git_url(url);
  if (!parts || !parts->is_http() || parts->user.empty()) return url;
  return std::string(url).erase(url.find("://") + 3, parts->user.size() + 1);
}

std::string without_git_ending(std::string name) {
  constexpr std::string_view ending = ".git";
  if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  return name;
}

bool is_owner_and_repo(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == npos) return false;
  const std::string owner = text.substr(0, slash);
  return is_name(owner) && !owner.starts_with('.') && !owner.starts_with('-') &&
         is_name(text.substr(slash + 1));
}

}  // namespace rook::ship
