#pragma once

#include <string>

#include "rook/http/message.h"
#include "rook/http/url.h"

namespace rook::http {

// Turns requests into the bytes that are sent.
class RequestWriter {
 public:
  RequestWriter(const Endpoint& endpoint, bool keep_alive);

  // Replaces what `bytes` holds, and reuses its memory.
  void write(const Request& request, std::string& bytes) const;
  bool keeps_alive() const { return keep_alive_; }

 private:
  Headers defaults_;
  bool keep_alive_;
};

}  // namespace rook::http
