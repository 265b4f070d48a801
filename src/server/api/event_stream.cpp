#include "api/event_stream.h"

#include <fmt/format.h>

namespace rook::server {
namespace {

using namespace std::chrono_literals;

class EventStream {
 public:
  EventStream(const Call& call, std::string run_id, std::int64_t after)
      : services_(call.services),
        request_(call.request),
        run_id_(std::move(run_id)),
        after_(after) {
    if (++services_.open_streams <= max_streams) return;
    --services_.open_streams;
    throw Refusal(429, "too many event streams are open", "Try again in a moment.");
  }
  ~EventStream() { --services_.open_streams; }
  EventStream(const EventStream&) = delete;
  EventStream& operator=(const EventStream&) = delete;

  std::optional<std::string> next() {
    std::string text;
    // This keeps proxies from closing a quiet stream, and finds out that a watcher has gone.
    if (Clock::now() >= next_check_) {
      if (!services_.gate.identify(request_)) return std::nullopt;
      next_check_ = Clock::now() + 10s;
      return "retry: 1000\n\n";
    }
    const Journal::Page page = services_.journal.read(run_id_, after_, 1s);
    if (page.is_over) return std::nullopt;
    for (const auto& [id, json] : page.entries) {
      text += fmt::format("id: {}\ndata: {}\n\n", id, json);
      after_ = id;
    }
    return text;
  }

 private:
  Services& services_;
  http::Incoming request_;
  std::string run_id_;
  std::int64_t after_;
  Clock::time_point next_check_;
};

std::int64_t last_seen_id(const http::Incoming& request) {
  const std::string header = request.header("last-event-id");
  if (!header.empty()) return parse_count("Last-Event-ID", header, 0, INT64_MAX);
  const std::string parameter = request.parameter("after");
  return parameter.empty() ? 0 : parse_count("after", parameter, 0, INT64_MAX);
}

}  // namespace

http::Reply watch_run(const Call& call) {
  const Run run = call.run();
  const std::int64_t after = last_seen_id(call.request);
  // This is what tells a browser to stop reconnecting.
  if (call.services.journal.read(run.id, after, 0ms).is_over) return {.status = 204};
  const auto stream = std::make_shared<EventStream>(call, run.id, after);
  return {.content_type = "text/event-stream",
          .headers = {{"X-Accel-Buffering", "no"}},
          .stream = [stream] { return stream->next(); }};
}

}  // namespace rook::server
