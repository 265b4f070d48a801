#include "rook/http/url.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <charconv>

#include "ascii.h"
#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::http {
namespace {

constexpr std::string_view scheme = "http://";

struct UrlParts {
  std::string host;                   // In lower case.
  std::optional<std::uint16_t> port;  // Empty if it is not valid.
  std::string_view rest;              // Path, query and fragment.
};

std::optional<std::uint16_t> parse_port(std::string_view digits) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc{} || end != digits.end() || port == 0) return std::nullopt;
  return port;
}

std::optional<UrlParts> split_http_url(std::string_view url) {
  if (!equal_ignoring_case(url.substr(0, scheme.size()), scheme)) return std::nullopt;
  url.remove_prefix(scheme.size());
  auto authority = url.substr(0, url.find_first_of("/?#"));
  UrlParts parts{.port = 80, .rest = url.substr(authority.size())};
  const auto colon = authority.find_last_of(":]");
  if (colon != std::string_view::npos && authority[colon] == ':') {
    parts.port = parse_port(authority.substr(colon + 1));
    authority = authority.substr(0, colon);
  }
  parts.host = lower_ascii(std::string(authority));
  return parts;
}

// inet_pton takes only four plain decimal numbers, so the octal and short forms are refused.
bool is_loopback(const std::string& host) {
  if (host == "localhost" || host == "[::1]") return true;
  in_addr address{};
  return host.starts_with("127.") && inet_pton(AF_INET, host.c_str(), &address) == 1;
}

// An app that is reached at 127.0.0.1 may well call itself localhost.
bool is_same_host(std::string_view left, std::string_view right) {
  const auto is_localhost = [](std::string_view host) {
    return host == "127.0.0.1" || host == "[::1]";
  };
  return left == right || (left == "localhost" && is_localhost(right)) ||
         (right == "localhost" && is_localhost(left));
}

bool is_visible_ascii(unsigned char byte) {
  return byte > ' ' && byte < 0x7F;
}

bool is_unreserved(unsigned char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '-' || byte == '.' || byte == '_' || byte == '~';
}

std::string encode_except(std::string_view text, bool (*is_kept)(unsigned char)) {
  std::string encoded;
  encoded.reserve(text.size());
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (is_kept(byte)) {
      encoded += character;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

}  // namespace

std::string Endpoint::origin() const {
  return fmt::format("http://{}:{}", host, port);
}

Endpoint parse_loopback_url(std::string_view url) {
  const std::string example = "Write it like http://127.0.0.1:8000.";
  // This message and the next leave the URL out, since it may hold a password or a key.
  if (url.substr(0, url.find('/', url.find("//") + 2)).find('@') != std::string_view::npos) {
    throw Error("the URL must not hold a user name or password", example);
  }
  if (url.find_first_of("?#") != std::string_view::npos) {
    throw Error("the URL must not have a query or a fragment", example);
  }
  const auto refuse = [&](std::string_view reason, const std::string& hint) {
    return Error(fmt::format("the URL '{}' {}", printable(url), reason), hint);
  };
  if (!std::ranges::all_of(url, is_visible_ascii)) {
    throw refuse("holds a space or another character that must be percent-encoded", example);
  }
  const auto parts = split_http_url(url);
  if (!parts) throw refuse("is not plain http:// to a loopback address", example);
  if (!is_loopback(parts->host)) {
    throw refuse("is not a loopback address",
                 "rook changes an app's data, so it tests only apps on this machine: use "
                 "127.0.0.1 (or another 127.x.x.x), [::1] or localhost.");
  }
  if (!parts->port) throw refuse("has a port that is not a number from 1 to 65535", example);
  const auto prefix = parts->rest.substr(0, parts->rest.find_last_not_of('/') + 1);
  return {.host = parts->host, .port = *parts->port, .path_prefix = std::string(prefix)};
}

std::optional<std::string> target_within(const Endpoint& endpoint, std::string_view url) {
  auto parts = split_http_url(url);
  if (!parts || parts->port != endpoint.port || !is_same_host(parts->host, endpoint.host)) {
    return std::nullopt;
  }
  const auto target = take_until(parts->rest, '#');
  return fmt::format("{}{}", target.starts_with('/') ? "" : "/", target);
}

std::string percent_encode(std::string_view text) {
  return encode_except(text, is_unreserved);
}

std::string encode_unsafe(std::string_view target) {
  return encode_except(target, is_visible_ascii);
}

}  // namespace rook::http
