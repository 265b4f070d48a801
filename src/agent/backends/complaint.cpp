#include "backends/complaint.h"

#include <algorithm>

#include "rook/support/text.h"
#include "rook/value/fields.h"

namespace rook::agent {

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  const std::string lower = lower_ascii(std::string(message));
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return lower.find(phrase) != std::string::npos; });
}

bool says_prompt_too_long(std::string_view message) {
  return mentions(message, {"context length", "context_length", "context size", "context window",
                            "prompt is too long"});
}

bool says_out_of_credit(std::string_view message) {
  return mentions(message, {"insufficient_quota", "credit balance", "usage limit"});
}

Trouble trouble_in(std::string_view message) {
  if (says_out_of_credit(message)) return Trouble::unusable;
  if (says_prompt_too_long(message)) return Trouble::too_long;
  if (mentions(message, {"rate limit", "rate_limit", "too many requests", "overloaded",
                         "resource_exhausted"})) {
    return Trouble::busy;
  }
  const bool is_locked_out = mentions(
      message, {"api key", "api_key", "authenticat", "unauthorized", "login", "log in", "logged in",
                "licens", "unknown option", "unknown argument", "unexpected argument"});
  return is_locked_out ? Trouble::unusable : Trouble::failed;
}

std::string error_message(const Value& body) {
  for (const std::string& message : {text_in(field(body, "error"), "message"),
                                     text_in(body, "error"), text_in(body, "message")}) {
    if (!message.empty()) return message;
  }
  return {};
}

}  // namespace rook::agent
