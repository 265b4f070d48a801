#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rook::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  std::string target;  // Path and query, already encoded.
  // The client adds Host (unless it is here) and Content-Length.
  Headers headers;
  std::string body;
};

enum class Failure : std::uint8_t {
  none,
  unreachable,      // No connection could be made, so nothing was sent.
  no_local_port,    // This machine has run out of ports or file descriptors.
  closed_on_reuse,  // A kept connection closed before any reply: perhaps only an idle timeout.
  closed,           // The connection closed before the reply was whole.
  timed_out,
  malformed,  // What came back was not HTTP, or not the gzip that it claimed to be.
  too_large,  // The reply is whole, or says how long it is, but is more than rook keeps.
  endless,
  long_headers,
};

// Completes "the request ...": "got no reply in time".
std::string_view describe(Failure failure);

struct Response {
  Failure failure = Failure::none;  // Unless it is none, the rest is empty.
  int status = 0;
  Headers headers;   // Names are in lower case, and may repeat.
  std::string body;  // After chunking and compression are undone.

  // The first of that name; empty if there is none.
  std::string header(std::string_view name) const;
};

}  // namespace rook::http
