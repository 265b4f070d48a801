#include "client/connection.h"

#include <fmt/format.h>

#include "rook/http/service_stream.h"
#include "rook/value/json.h"
#include "wire/origin.h"

namespace rook::server {
namespace {

// Above the period of a stream's signs of life, and what a sign-in may take at the provider.
constexpr std::chrono::seconds timeout(40);

Fields object_in(const http::Response& response, const std::string& origin) {
  if (response.status == 204) return Fields(Value::Map{});
  const auto value = try_parse_json(response.body);
  if (!value || !value->is_map()) throw Error(origin + " does not answer as `rook serve` would");
  return Fields(*value);
}

}  // namespace

Connection Connection::to(const std::string& url) {
  constexpr std::string_view marker = "?token=";
  const auto origin = origin_of(url);
  if (!origin) {
    throw Error(
        "--server takes a whole http:// or https:// URL",
        "Write it like https://rook.example.com, or give the link that `rook serve` printed.");
  }
  const auto at = url.find(marker);
  return {origin->text, at == std::string::npos ? "" : url.substr(at + marker.size())};
}

http::ServiceRequest Connection::request(const std::string& method, const std::string& path,
                                         const Value& body) const {
  http::ServiceRequest request{.method = method, .url = origin + path, .timeout = timeout};
  if (!token.empty()) request.headers.emplace_back("Authorization", "Bearer " + token);
  if (!body.is_null()) {
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = to_json(body);
  }
  return request;
}

void Connection::expect_success(const http::ServiceResponse& response) const {
  const char* hint = "Check the address, and that `rook serve` is running there.";
  if (response.failure != http::Failure::none) {
    throw Unreachable(fmt::format("could not reach {}: the request {}", origin, response.cause),
                      hint);
  }
  if (response.status / 100 == 2) return;
  const Value body = try_parse_json(response.body).value_or(Value());
  if (const Value* reason = body.find("error"); reason != nullptr && reason->is_text()) {
    throw Refusal(response.status, reason->as_text(),
                  Fields(body).optional_text("hint").value_or(""));
  }
  throw Unreachable(
      fmt::format("could not reach rook at {}: the answer was {}", origin, response.status), hint);
}

Fields Connection::call(const std::string& method, const std::string& path,
                        const Value& body) const {
  const auto response = http::call_service(request(method, path, body));
  expect_success(response);
  return object_in(response, origin);
}

Fields Connection::insist(const std::string& method, const std::string& path,
                          const Value& body) const {
  http::ServiceStream stream(request(method, path, body));
  std::string bytes;
  while (true) {
    auto part = stream.read(timeout);
    bytes += part.bytes;
    if (!part.end) continue;
    part.end->body += bytes;
    expect_success(*part.end);
    return object_in(*part.end, origin);
  }
}

}  // namespace rook::server
