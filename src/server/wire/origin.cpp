#include "wire/origin.h"

#include "rook/http/service.h"
#include "rook/http/url.h"
#include "rook/support/error.h"

namespace rook::server {

bool Origin::is_loopback() const {
  try {
    http::parse_loopback_url("http://" + host);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::optional<Origin> origin_of(const std::string& url) {
  std::string text;
  try {
    text = http::describe_service(url);
  } catch (const Error&) {
    return std::nullopt;
  }
  const auto start = text.find("//") + 2;
  text.erase(text.find('/', start));
  const auto end = text[start] == '[' ? text.find(']') + 1 : text.find(':', start);
  return Origin{text, text.substr(0, end).substr(start)};
}

}  // namespace rook::server
