#include "rook/http/cookie_jar.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <ctime>

#include "ascii.h"

namespace rook::http {
namespace {

bool is_past(std::string_view date) {
  // The weekday is optional, and older servers write dashes and a two-digit year.
  std::string text(date.substr(date.find(',') + 1));
  std::ranges::replace(text, '-', ' ');
  for (const char* format : {" %d %b %y %H:%M:%S", " %d %b %Y %H:%M:%S"}) {
    std::tm time{};
    // strptime lets a space match nothing, so "%y %H" also fits the start of a four-digit year,
    // but then fails at the colon.
    if (strptime(text.c_str(), format, &time) != nullptr) {
      return timegm(&time) <= std::time(nullptr);
    }
  }
  return false;
}

// The last one counts. Empty if there is none.
std::string_view find_attribute(std::string_view attributes, std::string_view name) {
  std::string_view found;
  while (!attributes.empty()) {
    auto value = take_until(attributes, ';');
    if (equal_ignoring_case(trimmed(take_until(value, '=')), name)) found = trimmed(value);
  }
  return found;
}

// Max-Age wins over Expires.
bool asks_for_deletion(std::string_view attributes) {
  const auto max_age = find_attribute(attributes, "max-age");
  std::int64_t seconds = 0;
  if (std::from_chars(max_age.data(), max_age.data() + max_age.size(), seconds).ec == std::errc{}) {
    return seconds <= 0;
  }
  return is_past(find_attribute(attributes, "expires"));
}

// Returns whether anything changed.
bool take_in(std::string_view set_cookie, std::vector<Cookie>& cookies) {
  auto pair = take_until(set_cookie, ';');
  if (pair.find('=') == std::string_view::npos) return false;
  const auto name = trimmed(take_until(pair, '='));
  if (name.empty()) return false;
  const Cookie cookie{.name = std::string(name),
                      .value = std::string(trimmed(pair)),
                      .path = std::string(find_attribute(set_cookie, "path"))};

  const auto earlier = cookies;
  std::erase_if(cookies, [&](const Cookie& other) {
    return other.name == name &&
           (other.path == cookie.path || other.path.empty() || cookie.path.empty());
  });
  if (!asks_for_deletion(set_cookie)) cookies.push_back(cookie);
  return cookies != earlier;
}

// The length of its path if that covers the target, or else -1.
std::ptrdiff_t fit_of(const Cookie& cookie, std::string_view target) {
  const auto folder =
      std::string_view(cookie.path).substr(0, cookie.path.find_last_not_of('/') + 1);
  const auto path = take_until(target, '?');
  const bool covers =
      path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
  return covers ? std::ssize(folder) : -1;
}

}  // namespace

bool CookieJar::update(const Headers& reply_headers) {
  bool changed = false;
  for (const auto& [name, value] : reply_headers) {
    if (equal_ignoring_case(name, "set-cookie") && take_in(value, cookies_)) changed = true;
  }
  return changed;
}

Headers CookieJar::by_name(std::string_view target) const {
  std::vector<const Cookie*> best;
  for (const Cookie& cookie : cookies_) {
    const auto rival = std::ranges::find(best, cookie.name, &Cookie::name);
    if (rival == best.end()) {
      best.push_back(&cookie);
    } else if (fit_of(cookie, target) >= fit_of(**rival, target)) {
      *rival = &cookie;
    }
  }
  Headers pairs;
  for (const Cookie* cookie : best) {
    pairs.emplace_back(cookie->name, cookie->value);
  }
  return pairs;
}

std::string CookieJar::header(std::string_view target) const {
  std::string header;
  for (const auto& [name, value] : by_name(target)) {
    if (!header.empty()) header += "; ";
    header.append(name).append("=").append(value);
  }
  return header;
}

}  // namespace rook::http
