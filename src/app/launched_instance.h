#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "command_log.h"
#include "ports.h"
#include "rook/app/launcher.h"
#include "rook/support/error.h"
#include "rook/support/pauser.h"
#include "sandbox/enclosure.h"
#include "sandbox/supervisor.h"
#include "stop_on_kill.h"

namespace rook::app {

// An app that rook runs. Its ports, name and data folder last as long as the object.
class LaunchedInstance final : public Instance {
 public:
  LaunchedInstance(const Workspace& workspace, const Recipe& recipe, const Enclosure& enclosure,
                   const Secrets& secrets, Environment environment, int number);
  ~LaunchedInstance() override;

  // Runs `start` and waits until the app is ready. Returns false if cancelled first.
  bool start(const std::stop_token& cancel);

  const http::Endpoint& endpoint() const override { return endpoint_; }
  std::unique_ptr<http::Transport> connect() override;
  bool can_restart() const override { return true; }
  void restart(bool empty_data_folder) override;
  bool has_exited() override;
  Health probe(std::chrono::milliseconds patience) override;
  std::string log_tail() override;

 private:
  Command prepare_start();
  Command in_sandbox(const std::string& script) const;
  bool wait_until_ready(const std::stop_token& cancel);
  bool has_failed_to_start();
  Error failure(const std::string& message, std::string_view advice);
  void run_stop_command();
  void terminate();
  void reset_data_folder();
  std::shared_ptr<Process> process() const;
  std::string output() const;

  const Recipe& recipe_;
  const Enclosure& enclosure_;
  const Secrets& secrets_;
  std::filesystem::path mailbox_;
  std::filesystem::path data_folder_;
  CommandLog log_;
  CommandLog stop_log_;
  std::array<ReservedPort, 4> ports_;
  http::Endpoint endpoint_;
  Environment environment_;
  std::optional<Supervisor> supervisor_;  // Of the latest start, in a sandbox.
  std::optional<StopOnKill> stop_on_kill_;
  Pauser pauser_;

  mutable std::mutex mutex_;
  std::shared_ptr<Process> process_;  // Null until the first start.
  std::string earlier_output_;        // From before the last restart, which may have been a crash.
};

}  // namespace rook::app
