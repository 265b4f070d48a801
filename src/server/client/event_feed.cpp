#include "client/event_feed.h"

#include <thread>

namespace rook::server {

using namespace std::chrono_literals;

std::optional<Fields> EventFeed::next() {
  if (auto event = take_event()) return event;
  receive();
  return take_event();
}

// An event is one line of `data`, and holds its own id.
std::optional<Fields> EventFeed::take_event() {
  constexpr std::string_view label = "data: ";
  for (auto end = unread_.find('\n'); end != std::string::npos; end = unread_.find('\n')) {
    const std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    if (!line.starts_with(label)) continue;
    Fields event = Fields::parse(line.substr(label.size()));
    last_id_ = event.integer("id").value_or(last_id_);
    return event;
  }
  return std::nullopt;
}

void EventFeed::receive() {
  if (!stream_) {
    http::ServiceRequest request = server_.request("GET", path_);
    request.headers.emplace_back("Last-Event-ID", std::to_string(last_id_));
    stream_ = std::make_unique<http::ServiceStream>(request);
    unread_.clear();
  }
  const auto [bytes, end] = stream_->read(50ms);
  unread_ += bytes;
  if (!bytes.empty()) away_since_.reset();
  // A stream gives its end again, once what came before is used up.
  if (end && bytes.empty()) note_drop(*end);
}

void EventFeed::note_drop(const http::ServiceResponse& response) {
  stream_.reset();
  if (response.status == 204) throw Error("the server has no more events of this run");
  if (!away_since_) away_since_ = Clock::now();
  const bool is_patient = !interrupted() && Clock::now() < *away_since_ + 1min;
  try {
    server_.expect_success(response);
    if (!is_patient) throw Error("the server keeps closing the stream of events");
  } catch (const Refusal& refusal) {
    if (!is_patient || refusal.status() != 429) throw;
  } catch (const Unreachable&) {
    if (!is_patient) throw;
  }
  std::this_thread::sleep_for(300ms);
}

}  // namespace rook::server
