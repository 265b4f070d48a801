#pragma once

#include <poll.h>

#include <cstddef>
#include <optional>
#include <string>

#include "reply_parser.h"
#include "request_writer.h"
#include "rook/support/descriptor.h"
#include "rook/support/interrupt.h"
#include "rook/support/platform.h"

namespace rook::http {

// A socket and the one exchange that is under way on it. It is closed as soon as an exchange
// leaves it unfit for another.
class Connection {
 public:
  // Closes it if the app has, may be about to, or has sent something unasked. Returns is_open().
  bool check_for_reuse(Clock::time_point now);
  bool is_open() const { return static_cast<bool>(socket_); }
  // Whether the app has answered on it before, and so has certainly accepted it.
  bool is_proven() const { return proven_; }
  void close();

  // Connects if need be, but sends nothing yet.
  void begin(const Request& request, const RequestWriter& writer, const Endpoint& endpoint,
             Clock::time_point deadline);
  bool is_finished() const { return outcome_.has_value(); }
  Response take_response();

  // Keeps write() from sending the request's last bytes.
  void hold_back(std::size_t bytes) { held_bytes_ = bytes; }
  bool wants_to_write() const { return !is_finished() && sent_ + held_bytes_ < request_.size(); }
  // Sends what fits, without waiting.
  void write();
  std::optional<std::size_t> unread_by_app() const { return platform::unread_by_peer(socket_); }
  // Waits up to wait_slice for more of the reply. It saves the system call that poll would cost.
  void wait_and_read();

  // What to poll for, and what to do with the result.
  pollfd interest() const;
  void handle(const pollfd& polled);

  // Ends the exchange at its deadline. A reply that has arrived by now still counts: it may be
  // rook that was slow.
  void expire();

 private:
  // Returns whether anything was read.
  bool read(int flags);
  void finish(Response response);

  Descriptor socket_;
  bool proven_ = false;
  bool keep_alive_ = true;
  Clock::time_point idle_since_;

  std::string request_;
  std::size_t sent_ = 0;
  std::size_t held_bytes_ = 0;
  ReplyParser parser_;
  std::optional<Response> outcome_;
  bool under_way_ = false;
};

}  // namespace rook::http
