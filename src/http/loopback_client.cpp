#include <algorithm>

#include "connection.h"
#include "group_sender.h"
#include "rook/http/transport.h"
#include "socket.h"

namespace rook::http {
namespace {

void complete(Connection& connection, Clock::time_point deadline) {
  connection.write();
  while (!connection.is_finished()) {
    const auto remaining = deadline - Clock::now();
    if (remaining <= Clock::duration::zero()) {
      connection.expire();
    } else if (remaining > wait_slice && !connection.wants_to_write()) {
      connection.wait_and_read();
    } else {
      auto polled = connection.interest();
      if (wait_for_events({&polled, 1}, deadline)) connection.handle(polled);
    }
  }
}

class LoopbackClient final : public Transport {
 public:
  LoopbackClient(const Endpoint& endpoint, WhilePaused while_paused)
      : endpoint_(endpoint), writer_(endpoint, true), group_sender_(std::move(while_paused)) {}

  Response send(const Request& request, std::chrono::milliseconds timeout) override {
    throw_if_interrupted();
    const auto now = Clock::now();
    Connection& connection = *choose_connections(1, now).front();
    connection.begin(request, writer_, endpoint_, now + timeout);
    complete(connection, now + timeout);
    return connection.take_response();
  }

  std::vector<Response> send_together(std::span<const Request> requests,
                                      std::span<const int> offsets_us,
                                      std::chrono::milliseconds timeout) override {
    throw_if_interrupted();
    const auto now = Clock::now();
    const auto members = choose_connections(requests.size(), now);
    for (std::size_t index = 0; index < requests.size(); ++index) {
      members[index]->begin(requests[index], writer_, endpoint_, now + timeout);
    }
    group_sender_.complete(members, offsets_us, now + timeout);

    std::vector<Response> responses;
    responses.reserve(members.size());
    for (const auto& member : members) {
      responses.push_back(member->take_response());
    }
    return responses;
  }

  void reconnect(bool keep_alive) override {
    pool_.clear();
    writer_ = RequestWriter(endpoint_, keep_alive);
  }

 private:
  // Open connections are chosen first, so a new one is never opened while another lies idle. A
  // server that serves one connection at a time would leave the new one waiting.
  Connections choose_connections(std::size_t count, Clock::time_point now) {
    while (pool_.size() < count) {
      pool_.push_back(std::make_unique<Connection>());
    }
    std::size_t open = 0;
    for (std::size_t index = 0; index < pool_.size() && open < count; ++index) {
      if (pool_[index]->check_for_reuse(now)) std::swap(pool_[open++], pool_[index]);
    }
    return std::span(pool_).first(count);
  }

  Endpoint endpoint_;
  RequestWriter writer_;
  GroupSender group_sender_;
  std::vector<std::unique_ptr<Connection>> pool_;
};

}  // namespace

std::unique_ptr<Transport> make_loopback_client(const Endpoint& endpoint) {
  return std::make_unique<LoopbackClient>(endpoint, nullptr);
}

std::unique_ptr<Transport> make_pausing_client(const Endpoint& endpoint, WhilePaused while_paused) {
  return std::make_unique<LoopbackClient>(endpoint, std::move(while_paused));
}

}  // namespace rook::http
