#include "rook/http/cookie_jar.h"

#include <charconv>
#include <cstdint>
#include <ctime>
#include <optional>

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

// Max-Age wins over Expires.
bool asks_for_deletion(std::string_view attributes) {
  bool expired = false;
  std::optional<std::int64_t> max_age;
  while (!attributes.empty()) {
    auto value = take_until(attributes, ';');
    const auto name = trimmed(take_until(value, '='));
    value = trimmed(value);
    if (equal_ignoring_case(name, "expires")) expired = is_past(value);
    std::int64_t seconds = 0;
    if (equal_ignoring_case(name, "max-age") &&
        std::from_chars(value.begin(), value.end(), seconds).ec == std::errc{}) {
      max_age = seconds;
    }
  }
  return max_age ? *max_age <= 0 : expired;
}

// Returns whether anything changed.
bool apply_set_cookie(std::string_view set_cookie, Headers& cookies) {
  auto pair = take_until(set_cookie, ';');
  if (pair.find('=') == std::string_view::npos) return false;
  const auto name = trimmed(take_until(pair, '='));
  const auto value = trimmed(pair);
  if (name.empty()) return false;

  const auto known = std::ranges::find(cookies, name, &Headers::value_type::first);
  if (asks_for_deletion(set_cookie)) {
    if (known == cookies.end()) return false;
    cookies.erase(known);
  } else if (known == cookies.end()) {
    cookies.emplace_back(name, value);
  } else {
    if (known->second == value) return false;
    known->second = value;
  }
  return true;
}

}  // namespace

bool CookieJar::update(const Headers& reply_headers) {
  bool changed = false;
  for (const auto& [name, value] : reply_headers) {
    if (equal_ignoring_case(name, "set-cookie") && apply_set_cookie(value, cookies_))
      changed = true;
  }
  return changed;
}

std::string CookieJar::header() const {
  std::string header;
  for (const auto& [name, value] : cookies_) {
    if (!header.empty()) header += "; ";
    header.append(name).append("=").append(value);
  }
  return header;
}

}  // namespace rook::http
