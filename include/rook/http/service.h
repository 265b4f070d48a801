#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "rook/http/message.h"

namespace rook::http {

// A request to an outside service, such as a model's API. The app under test never gets one.
struct ServiceRequest {
  std::string method;
  std::string url;  // http:// or https://, already encoded.
  Headers headers;
  std::string body;
  std::chrono::milliseconds timeout{};  // For all of it, from the name look-up on.
};

struct ServiceResponse : Response {
  std::string cause;  // Of a failure. Completes "the request ...".
};

// Verifies certificates, goes through the proxy that HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and
// NO_PROXY name, and follows no redirect, which would carry a key elsewhere. Throws Interrupted,
// and Error for a URL, proxy or header that cannot be used.
ServiceResponse call_service(const ServiceRequest& request);

// "https://host:port/path", without a password or query that the URL may hold. Throws Error.
std::string describe_service(const std::string& url);

// How long the service asks to be left alone: retry-after-ms, else Retry-After.
std::optional<std::chrono::milliseconds> retry_after(const Response& response);

}  // namespace rook::http
