#pragma once

#include <memory>
#include <span>

#include "connection.h"
#include "rook/http/pausing_client.h"

namespace rook::http {

using Connections = std::span<const std::unique_ptr<Connection>>;

// Makes requests reach an app together, and learns how long that app is worth waiting for.
class GroupSender {
 public:
  explicit GroupSender(WhilePaused while_paused) : while_paused_(std::move(while_paused)) {}

  // Finishes exchanges that have begun, so that the app gets the last byte of each request at the
  // same moment, or `offsets_us` after it.
  void complete(Connections members, std::span<const int> offsets_us, Clock::time_point deadline);

 private:
  static constexpr Clock::duration max_patience = std::chrono::milliseconds(32);
  static constexpr Clock::duration min_patience = std::chrono::milliseconds(1);

  void send_all_but(std::size_t held_bytes, Connections members, Clock::time_point deadline) const;
  void wait_until_read(Connections members, Clock::time_point deadline);
  void collect_replies(Connections members, Clock::time_point deadline) const;

  WhilePaused while_paused_;  // Empty if the app cannot be paused.
  // How long a member may be ignored before the app is taken to serve one connection at a time.
  Clock::duration patience_ = max_patience;
};

}  // namespace rook::http
