#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/connection.h"
#include "rook/http/service_stream.h"
#include "rook/support/interrupt.h"

namespace rook::server {

// A run's events, each once and in order, however often the connection drops.
class EventFeed {
 public:
  EventFeed(const Connection& server, std::string path) : server_(server), path_(std::move(path)) {}

  // Empty if none came within a moment. Throws Error once the server has been away for a minute.
  std::optional<Fields> next();

 private:
  std::optional<Fields> take_event();
  void receive();
  void note_drop(const http::ServiceResponse& response);

  const Connection& server_;
  std::string path_;
  std::unique_ptr<http::ServiceStream> stream_;
  std::string unread_;
  std::int64_t last_id_ = 0;
  std::optional<Clock::time_point> away_since_;
};

}  // namespace rook::server
