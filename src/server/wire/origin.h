#pragma once

#include <optional>
#include <string>

namespace rook::server {

struct Origin {
  std::string text;  // "https://host:port", in lower case and without a port that goes unsaid.
  std::string host;  // An IPv6 address is in brackets.

  bool is_secure() const { return text.starts_with("https:"); }
  bool is_loopback() const;
  // Whether a token that is sent there stays off the network, or crosses it encrypted.
  bool is_private() const { return is_secure() || is_loopback(); }
};

// Empty unless it is an http:// or https:// URL.
std::optional<Origin> origin_of(const std::string& url);

}  // namespace rook::server
