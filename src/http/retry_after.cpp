#include <algorithm>
#include <charconv>
#include <ctime>

#include "rook/http/service.h"

namespace rook::http {
namespace {

std::optional<double> as_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !(number >= 0)) return std::nullopt;
  return number;
}

std::optional<double> seconds_until(const std::string& date) {
  std::tm time{};
  if (strptime(date.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &time) == nullptr) return std::nullopt;
  return std::difftime(timegm(&time), std::time(nullptr));
}

std::chrono::milliseconds bounded(double milliseconds) {
  constexpr double year_ms = 365 * 24 * 3600e3;
  return std::chrono::milliseconds(
      static_cast<std::int64_t>(std::clamp(milliseconds, 0.0, year_ms)));
}

}  // namespace

std::optional<std::chrono::milliseconds> retry_after(const Response& response) {
  if (const auto exact = as_number(response.header("retry-after-ms"))) return bounded(*exact);
  const std::string value = response.header("retry-after");
  if (const auto seconds = as_number(value)) return bounded(*seconds * 1000);
  if (const auto seconds = seconds_until(value)) return bounded(*seconds * 1000);
  return std::nullopt;
}

}  // namespace rook::http
