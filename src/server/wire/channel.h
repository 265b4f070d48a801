#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "rook/support/descriptor.h"
#include "wire/fields.h"

namespace rook::server {

// One end of the socket between the server and a child: a JSON object a line. One thread may send
// while another receives.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Does nothing if the other end is gone.
  void send(const Value& message) const;
  // Empty if none has come in that time, or the other end is gone.
  std::optional<Fields> receive(std::chrono::milliseconds patience);
  bool is_closed() const { return is_closed_; }

 private:
  Descriptor socket_;
  std::string unread_;
  bool is_closed_ = false;
};

}  // namespace rook::server
