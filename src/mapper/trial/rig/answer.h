#pragma once

#include <string>

#include "rook/http/message.h"
#include "rook/value/value.h"

namespace rook::mapper::trial {

// One request and all that came back. Nothing in it is redacted.
struct Answer {
  http::Request request;
  http::Response response;
  Value body;
  bool accepted = false;  // Of a step, as the model judges it.

  int status() const { return response.status; }
  bool answered() const { return response.status != 0; }
  bool failed() const { return !answered() || status() >= 500; }
  // A 401 or 403, or a redirect to the page where one signs in.
  bool denies_access() const;
  // Whether it may be the request's form that was refused, rather than its sender or its moment.
  bool faults_request() const;
  // Empty if it is missing.
  std::string header(const std::string& name) const;
  // `response`, as expressions see it.
  Value to_value() const;
  // The body without markup, on one line.
  std::string words() const;
  // Equal for two refusals that differ only in ids and tokens.
  std::string gist() const;
};

}  // namespace rook::mapper::trial
