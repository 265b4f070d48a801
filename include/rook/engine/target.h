#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "rook/app/instance.h"

namespace rook::engine {

struct Session;

// An instance of the app, with what the sequences that run on it share.
class Target {
 public:
  explicit Target(std::unique_ptr<app::Instance> instance) : instance_(std::move(instance)) {}

  app::Instance& instance() { return *instance_; }

  std::shared_ptr<Session> shared_session(const std::string& actor);
  void forget_shared_sessions();

  app::Health health() const { return health_; }
  void set_health(app::Health health) { health_ = health; }
  // These two need the instance to be otherwise unused, and throw Error if it does not come back.
  void restart(bool empty_data_folder);
  void revive();

  // Changes whenever the connections made so far must be dropped.
  int epoch() const { return epoch_; }
  bool keeps_connections() const { return keep_alive_; }
  void stop_keeping_connections();
  // The app closed a kept connection just as it was reused. An app that makes a habit of it gets a
  // new connection for every request.
  void note_dropped_connection();

 private:
  std::unique_ptr<app::Instance> instance_;
  std::mutex sessions_mutex_;
  std::map<std::string, std::shared_ptr<Session>> sessions_;
  std::atomic<app::Health> health_ = app::Health::up;
  std::atomic<int> epoch_ = 0;
  std::atomic<int> dropped_connections_ = 0;
  std::atomic<bool> keep_alive_ = true;
};

}  // namespace rook::engine
