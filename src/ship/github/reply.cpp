#include "github/reply.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::ship::github {
namespace {

using std::chrono::seconds;

constexpr std::size_t max_complaint_characters = 400;
constexpr seconds unstated_wait{60};
constexpr seconds longest_wait = std::chrono::hours(24);

bool mentions(const http::Response& reply, std::string_view words) {
  return lower_ascii(complaint_of(reply)).find(words) != std::string::npos;
}

std::string advice_for(const http::Response& reply) {
  if (reply.status == 401) return "The token in GITHUB_TOKEN or GH_TOKEN is wrong or has expired.";
  if (mentions(reply, "not permitted to create")) {
    return "In the repository's settings, under Actions, allow GitHub Actions to create pull "
           "requests.";
  }
  if (reply.status == 403) {
    return "The token needs the permissions `contents: write` and `pull-requests: write`. In a "
           "workflow that a fork started, it is read-only.";
  }
  if (reply.status == 404) return "The repository does not exist, or the token may not see it.";
  return reply.status >= 500 ? "Try again later." : "";
}

}  // namespace

Value body_of(const http::Response& reply) {
  return try_parse_json(reply.body).value_or(Value());
}

std::string complaint_of(const http::Response& reply) {
  const Value body = body_of(reply);
  std::string complaint = text_in(body, "message");
  if (const Value* errors = body.find("errors"); errors != nullptr && errors->is_list()) {
    for (const Value& error : errors->as_list()) {
      const std::string message = text_in(error, "message");
      complaint += "; " + (message.empty() ? to_plain_text(error) : message);
    }
  }
  std::ranges::replace(complaint, '\n', ' ');
  return shorten(printable(complaint), max_complaint_characters);
}

std::optional<seconds> rate_limit_of(const http::Response& reply) {
  if (reply.status != 403 && reply.status != 429) return std::nullopt;
  if (const auto stated = http::retry_after(reply)) return std::chrono::ceil<seconds>(*stated);
  if (reply.header("x-ratelimit-remaining") == "0") {
    const long long reset = std::strtoll(reply.header("x-ratelimit-reset").c_str(), nullptr, 10);
    if (reset <= 0) return unstated_wait;
    return std::clamp(seconds(reset - std::time(nullptr)), seconds(1), longest_wait);
  }
  if (reply.status == 429 || mentions(reply, "rate limit")) return unstated_wait;
  return std::nullopt;
}

Error explain_refusal(const http::Response& reply, std::string_view action) {
  if (const auto wait = rate_limit_of(reply)) {
    const auto minutes = std::chrono::ceil<std::chrono::minutes>(std::max(*wait, seconds(1)));
    return Error(fmt::format("GitHub refused to {}: the token has reached its rate limit", action),
                 fmt::format("Try again in {}.",
                             counted(static_cast<std::size_t>(minutes.count()), "minute")));
  }
  const std::string complaint = complaint_of(reply);
  return Error(fmt::format("GitHub refused to {} (HTTP {}){}{}", action, reply.status,
                           complaint.empty() ? "" : ": ", complaint),
               advice_for(reply));
}

}  // namespace rook::ship::github
