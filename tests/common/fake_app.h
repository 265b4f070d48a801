#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "rook/app/instance.h"

namespace rook::test {

// An app in memory, behind the same interfaces as a real one. It is always up.
class FakeApp : public app::Instance {
 public:
  const http::Endpoint& endpoint() const override { return endpoint_; }
  std::unique_ptr<http::Transport> connect() override { return std::make_unique<Line>(*this); }
  bool can_restart() const override { return false; }
  void restart(bool /*empty_data_folder*/) override {}
  bool has_exited() override { return false; }
  app::Health probe(std::chrono::milliseconds /*patience*/) override { return app::Health::up; }
  std::string log_tail() override { return ""; }

 private:
  struct Line : http::Transport {
    explicit Line(FakeApp& owner) : app(owner) {}

    http::Response send(const http::Request& request, std::chrono::milliseconds timeout) override {
      return send_together({&request, 1}, {}, timeout).front();
    }

    std::vector<http::Response> send_together(std::span<const http::Request> requests,
                                              std::span<const int> /*offsets_us*/,
                                              std::chrono::milliseconds /*timeout*/) override {
      const std::lock_guard lock(app.mutex_);
      return app.answer_together(requests);
    }

    void reconnect(bool /*keep_alive*/) override {}

    FakeApp& app;
  };

  // One request, or a group. No two calls overlap.
  virtual std::vector<http::Response> answer_together(std::span<const http::Request> requests) = 0;

  http::Endpoint endpoint_;
  std::mutex mutex_;
};

}  // namespace rook::test
