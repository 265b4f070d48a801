#include <fmt/format.h>

#include "probe.h"
#include "rook/app/instance.h"
#include "rook/support/error.h"

namespace rook::app {
namespace {

class AttachedInstance final : public Instance {
 public:
  AttachedInstance(http::Endpoint endpoint, std::string probe_path)
      : endpoint_(std::move(endpoint)), probe_path_(std::move(probe_path)) {}

  const http::Endpoint& endpoint() const override { return endpoint_; }

  std::unique_ptr<http::Transport> connect() override {
    return http::make_loopback_client(endpoint_);
  }

  bool can_restart() const override { return false; }

  void restart(bool /*empty_data_folder*/) override {
    throw Error(fmt::format("cannot restart the app at {}", endpoint_.origin()),
                "Leave out --base-url, so that rook starts the app itself.");
  }

  bool has_exited() override { return false; }

  Health probe(std::chrono::milliseconds patience) override {
    return probe_over_http(endpoint_, probe_path_, patience);
  }

  std::string log_tail() override { return {}; }

 private:
  http::Endpoint endpoint_;
  std::string probe_path_;
};

}  // namespace

std::unique_ptr<Instance> attach(const http::Endpoint& endpoint, const std::string& probe_path) {
  if (http::refuses_connections(endpoint)) {
    throw Error(fmt::format("cannot connect to {}: nothing is listening there", endpoint.origin()),
                "Start the app first, or leave out --base-url so that rook starts it.");
  }
  return std::make_unique<AttachedInstance>(endpoint, probe_path);
}

}  // namespace rook::app
