#include "paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "rook/support/text.h"

namespace rook::openapi {
namespace {

std::string url_of(const Node& server) {
  auto url = server["url"].text();
  for (const auto& [name, variable] : server["variables"].entries())
    url = replace_all(url, fmt::format("{{{}}}", name), variable["default"].text());
  return url;
}

bool is_local(const Node& server) {
  const auto url = url_of(server);
  return url.find("//") == std::string::npos || url.find("//localhost") != std::string::npos ||
         url.find("//127.") != std::string::npos;
}

std::string path_of(std::string url) {
  url.erase(std::min(url.find_first_of("?#"), url.size()));
  const auto scheme = url.starts_with("//") ? 0 : url.find("://");
  if (scheme != std::string::npos) url.erase(0, url.find("//") + 2);
  // With no scheme, "example.org/api" starts with a host, and "api/v1" does not.
  const auto first = url.substr(0, url.find('/'));
  if (scheme != std::string::npos || first == "localhost" ||
      first.find_first_of(".:{") != std::string::npos) {
    url.erase(0, first.size());
  }
  url.erase(url.find_last_not_of('/') + 1);
  return url.empty() || url.starts_with('/') ? url : "/" + url;
}

}  // namespace

std::string normal_path(std::string_view key) {
  std::string path(key.substr(0, key.find('#')));
  if (!path.starts_with('/')) path.insert(0, "/");
  for (auto at = path.find("/:"); at != std::string::npos; at = path.find("/:", at + 1)) {
    path[at + 1] = '{';
    path.insert(std::min(path.find('/', at + 1), path.size()), "}");
  }
  return path;
}

std::vector<std::string> placeholders_in(std::string_view path) {
  std::vector<std::string> names;
  for (auto close = path.find('}'); close != std::string_view::npos; close = path.find('}')) {
    if (const auto open = path.rfind('{', close); open != std::string_view::npos) {
      const auto name = path.substr(open + 1, close - open - 1);
      if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
    }
    path.remove_prefix(close + 1);
  }
  return names;
}

std::optional<std::string> base_path_of(const Node& node) {
  if (node["basePath"]) return path_of(node["basePath"].text());
  const auto servers = node["servers"].items();
  if (servers.empty()) return std::nullopt;
  // A gateway in production may add a prefix that the app itself does not have.
  const auto local = std::ranges::find_if(servers, is_local);
  return path_of(url_of(local == servers.end() ? servers.front() : *local));
}

std::string request_line_at(std::string_view reference) {
  const auto last = reference.rfind('/');
  const auto before = reference.substr(0, last);
  std::string path(before.substr(before.rfind('/') + 1));
  path = replace_all(path, "~1", "/");
  path = replace_all(path, "~0", "~");
  path = replace_all(path, "%7B", "{");
  path = replace_all(path, "%7D", "}");
  return upper_ascii(std::string(reference.substr(last + 1))) + " " + path;
}

}  // namespace rook::openapi
