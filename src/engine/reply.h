#pragma once

#include <string>

#include "rook/engine/trace.h"
#include "rook/http/message.h"
#include "rook/value/value.h"

namespace rook::engine {

struct Reply {
  http::Response response;  // Its body is valid UTF-8.
  Outcome outcome = Outcome::failed;
  Value body;
  bool was_resent = false;  // A group's member that was let in only at its second sending.

  bool answered() const { return response.failure == http::Failure::none; }
  // Such a reply need not have the shape that `ok` expects of the app's own.
  bool is_error_page() const;
  // `response`, as expressions see it.
  Value to_value() const;
};

// Decodes the body, and judges the outcome by the status alone.
Reply read_reply(http::Response response, int first_refusal);

// Why `response.body` is null though JSON may have been due, to complete "the request ...": "was
// answered 200, but the reply is not JSON: ...". Empty if it is JSON, or if there was no reply.
std::string explain_missing_body(const Value& response);

}  // namespace rook::engine
