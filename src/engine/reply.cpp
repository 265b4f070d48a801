#include "reply.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "rook/support/utf8.h"
#include "rook/value/json.h"

namespace rook::engine {
namespace {

constexpr int first_success = 200;
constexpr int first_client_error = 400;
constexpr int first_server_error = 500;

Value headers_as_value(const http::Headers& headers) {
  Value::Map joined;
  joined.reserve(headers.size());
  for (const auto& [name, value] : headers) {
    if (Value* earlier = model::lookup(joined, name)) {
      *earlier = earlier->as_text() + ", " + to_valid_utf8(value);
    } else {
      joined.emplace_back(name, to_valid_utf8(value));
    }
  }
  return joined;
}

// Java's servlets still default to it.
bool claims_latin_1(const http::Headers& headers) {
  const std::string* content_type = model::lookup(headers, "content-type");
  if (content_type == nullptr) return false;
  std::string words = lower_ascii(*content_type);
  std::erase(words, '"');
  return words.ends_with("charset=iso-8859-1") || words.ends_with("charset=latin1");
}

std::string from_latin_1(std::string_view bytes) {
  std::string text;
  for (const char character : bytes) {
    text += utf8_of_code(static_cast<unsigned char>(character));
  }
  return text;
}

// Empty if it is.
std::string why_not_json(const std::string& text) {
  if (text.starts_with('<')) return "it looks like HTML";
  try {
    parse_json({.text = text});
    return {};
  } catch (const SourceError& error) {
    std::string_view cause = error.diagnostics().front().message;
    constexpr std::string_view opening = "invalid JSON: ";
    if (cause.starts_with(opening)) cause.remove_prefix(opening.size());
    const bool has_float_word =
        text.find("NaN") != std::string::npos || text.find("Infinity") != std::string::npos;
    return fmt::format("{}{}", cause, has_float_word ? " (JSON has no NaN or Infinity)" : "");
  }
}

}  // namespace

bool Reply::is_error_page() const {
  constexpr int signed_out = 401;
  constexpr int rate_limited = 429;
  const int status = response.status;
  return status >= first_server_error || status == signed_out || status == rate_limited ||
         (status >= first_client_error && body.is_null());
}

Value Reply::to_value() const {
  Value::Map fields;
  fields.reserve(5);
  fields.emplace_back("status", response.status);
  fields.emplace_back("ok", outcome == Outcome::accepted);
  fields.emplace_back("headers", headers_as_value(response.headers));
  fields.emplace_back("text", response.body);
  fields.emplace_back("body", body);
  return fields;
}

Reply read_reply(http::Response response, int first_refusal) {
  Reply reply{.response = std::move(response)};
  if (!reply.answered()) return reply;

  std::string& text = reply.response.body;
  auto body = try_parse_json(text);
  if (!body && find_invalid_utf8(text)) {
    text = claims_latin_1(reply.response.headers) ? from_latin_1(text) : to_valid_utf8(text);
    body = try_parse_json(text);
  }
  if (body) reply.body = *std::move(body);

  const int status = reply.response.status;
  if (status < first_server_error) {
    const bool is_accepted = status >= first_success && status < first_refusal;
    reply.outcome = is_accepted ? Outcome::accepted : Outcome::refused;
  }
  return reply;
}

std::string explain_missing_body(const Value& response) {
  const std::string status = to_plain_text(*response.find("status"));
  if (!response.find("body")->is_null() || status == "0") return {};
  const Value* location = response.find("headers")->find("location");
  if (location != nullptr && status.starts_with('3')) {
    return fmt::format("was answered {}, a redirect to {}", status, location->as_text());
  }
  const std::string& text = response.find("text")->as_text();
  if (text.empty()) return fmt::format("was answered {}, with no body", status);
  const std::string cause = why_not_json(text);
  if (cause.empty()) return {};
  return fmt::format("was answered {}, but the reply is not JSON: {}", status, cause);
}

}  // namespace rook::engine
