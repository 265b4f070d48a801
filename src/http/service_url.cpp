#include "service_url.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <charconv>

#include "ascii.h"
#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::http {
namespace {

std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

std::string variable(const Environment& environment, const std::string& name) {
  for (const std::string& spelling : {lower_ascii(name), name}) {
    const auto found = environment.find(spelling);
    if (found != environment.end() && !found->second.empty()) return found->second;
  }
  return {};
}

bool is_exempt(const ServiceUrl& url, std::string_view no_proxy) {
  static const RE2 loopback(R"(localhost|::1|127(\.\d+){3})");
  if (RE2::FullMatch(url.host, loopback)) return true;

  const std::array names{"." + url.host, fmt::format(".{}:{}", url.host, url.port)};
  while (!no_proxy.empty()) {
    std::string entry = lower_ascii(std::string(trimmed(take_until(no_proxy, ','))));
    if (entry == "*") return true;
    entry.erase(0, entry.find_first_not_of("*."));
    for (const std::string& name : names) {
      if (!entry.empty() && name.ends_with("." + entry)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<ServiceUrl> parse_service_url(std::string_view url) {
  static const RE2 form(R"((?i)http(s?)://(?:([^:/?#]*)(?::([^/?#]*))?@)?)"
                        R"((?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?([/?][!-"$-~]*)?)");
  ServiceUrl parsed;
  std::string secure;
  std::string address;
  std::string port;
  if (!RE2::FullMatch(url, form, &secure, &parsed.user, &parsed.password, &address, &parsed.host,
                      &port, &parsed.target)) {
    return std::nullopt;
  }
  parsed.is_secure = !secure.empty();
  parsed.user = percent_decode(parsed.user);
  parsed.password = percent_decode(parsed.password);
  parsed.host = lower_ascii(parsed.host + address);
  if (port.empty()) port = parsed.is_secure ? "443" : "80";
  parsed.port = std::stoi(port);
  if (!parsed.target.starts_with('/')) parsed.target.insert(0, "/");
  if (parsed.port < 1 || parsed.port > 65535) return std::nullopt;
  return parsed;
}

std::optional<ServiceUrl> proxy_for(const ServiceUrl& url, const Environment& environment) {
  if (is_exempt(url, variable(environment, "NO_PROXY"))) return std::nullopt;
  for (const char* name : {url.is_secure ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"}) {
    std::string address = variable(environment, name);
    if (address.empty()) continue;
    if (address.find("://") == std::string::npos) address.insert(0, "http://");
    auto proxy = parse_service_url(address);
    if (proxy && !proxy->is_secure) return proxy;
    throw Error(fmt::format("{} is not the URL of an http:// proxy", name),
                "Write it like http://proxy.example:3128, or list the host in NO_PROXY.");
  }
  return std::nullopt;
}

}  // namespace rook::http
