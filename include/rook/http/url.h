#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rook::http {

// Where an app listens. It is always on this machine.
struct Endpoint {
  std::string host = "127.0.0.1";  // An address in 127.0.0.0/8, "[::1]" or "localhost".
  std::uint16_t port = 0;
  std::string path_prefix;  // Empty, or with a leading and no trailing slash.

  // "http://host:port", without the prefix.
  std::string origin() const;
};

// Throws Error unless the URL is plain HTTP to a loopback address. It looks only at the text.
Endpoint parse_loopback_url(std::string_view url);

// The path and query of an absolute URL, if it points at this endpoint's origin.
std::optional<std::string> target_within(const Endpoint& endpoint, std::string_view url);

// Leaves only letters, digits and "-._~" as they are.
std::string percent_encode(std::string_view text);
// Encodes only what cannot stand in a request line: spaces, controls and bytes above ASCII.
std::string encode_unsafe(std::string_view target);

}  // namespace rook::http
