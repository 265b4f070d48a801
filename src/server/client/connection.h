#pragma once

#include <string>

#include "rook/http/service.h"
#include "wire/fields.h"

namespace rook::server {

// The server did not answer, or a proxy answered that it is away.
class Unreachable : public Error {
 public:
  using Error::Error;
};

// A server's API, as the terminal calls it.
struct Connection {
  std::string origin;
  std::string token;

  // Takes an address, or a printed link with its token. Throws Error.
  static Connection to(const std::string& url);

  http::ServiceRequest request(const std::string& method, const std::string& path,
                               const Value& body = {}) const;
  // Throws Unreachable, or the server's Refusal.
  void expect_success(const http::ServiceResponse& response) const;
  // As that, and Interrupted.
  Fields call(const std::string& method, const std::string& path, const Value& body = {}) const;
  // For what must be sent after Ctrl-C too.
  Fields insist(const std::string& method, const std::string& path, const Value& body = {}) const;
};

}  // namespace rook::server
