#include "trial/rig/tap.h"

#include <algorithm>

namespace rook::mapper::trial {
namespace {

using std::chrono::milliseconds;

class TappedTransport final : public http::Transport {
 public:
  TappedTransport(std::unique_ptr<http::Transport> line, milliseconds patience, Listener listener)
      : line_(std::move(line)), patience_(patience), listener_(std::move(listener)) {}

  http::Response send(const http::Request& request, milliseconds timeout) override {
    http::Response response = line_->send(request, std::min(timeout, patience_));
    listener_(request, response);
    return response;
  }

  std::vector<http::Response> send_together(std::span<const http::Request> requests,
                                            std::span<const int> offsets_us,
                                            milliseconds timeout) override {
    auto responses = line_->send_together(requests, offsets_us, std::min(timeout, patience_));
    for (std::size_t index = 0; index < requests.size(); ++index) {
      listener_(requests[index], responses[index]);
    }
    return responses;
  }

  void reconnect(bool keep_alive) override { line_->reconnect(keep_alive); }

 private:
  std::unique_ptr<http::Transport> line_;
  milliseconds patience_;
  Listener listener_;
};

class TappedInstance final : public app::Instance {
 public:
  TappedInstance(app::Instance& instance, milliseconds patience, Listener listener)
      : instance_(instance), patience_(patience), listener_(std::move(listener)) {}

  std::unique_ptr<http::Transport> connect() override {
    return std::make_unique<TappedTransport>(instance_.connect(), patience_, listener_);
  }

  const http::Endpoint& endpoint() const override { return instance_.endpoint(); }
  bool can_restart() const override { return instance_.can_restart(); }
  void restart(bool empty_data_folder) override { instance_.restart(empty_data_folder); }
  bool has_exited() override { return instance_.has_exited(); }
  app::Health probe(milliseconds patience) override { return instance_.probe(patience); }
  std::string log_tail() override { return instance_.log_tail(); }

 private:
  app::Instance& instance_;
  milliseconds patience_;
  Listener listener_;
};

}  // namespace

std::unique_ptr<app::Instance> tap(app::Instance& instance, milliseconds patience,
                                   Listener listener) {
  return std::make_unique<TappedInstance>(instance, patience, std::move(listener));
}

}  // namespace rook::mapper::trial
