#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rook/support/process.h"

namespace rook::http {

struct ServiceUrl {
  bool is_secure = false;
  std::string user;
  std::string password;
  std::string host;  // In lower case. An IPv6 address has no brackets.
  int port = 0;
  std::string target;
};

// Empty unless it is a whole http:// or https:// URL.
std::optional<ServiceUrl> parse_service_url(std::string_view url);

// Empty if the host is to be reached directly. Throws Error for a proxy that cannot be used.
std::optional<ServiceUrl> proxy_for(const ServiceUrl& url, const Environment& environment);

}  // namespace rook::http
