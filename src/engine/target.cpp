#include "rook/engine/target.h"

#include <fmt/format.h>

#include "rook/support/error.h"
#include "session.h"

namespace rook::engine {

std::shared_ptr<Session> Target::shared_session(const std::string& actor) {
  const std::lock_guard lock(sessions_mutex_);
  auto& session = sessions_[actor];
  if (!session) session = std::make_shared<Session>();
  return session;
}

void Target::forget_shared_sessions() {
  const std::lock_guard lock(sessions_mutex_);
  sessions_.clear();
}

void Target::restart(bool empty_data_folder) {
  ++epoch_;
  health_ = app::Health::dead;
  instance_->restart(empty_data_folder);
  health_ = app::Health::up;
  if (empty_data_folder) forget_shared_sessions();
}

void Target::revive() {
  if (!instance_->can_restart()) {
    ++epoch_;
    if (instance_->probe(std::chrono::seconds(3)) != app::Health::up) {
      throw Error(fmt::format("the app at {} no longer answers", instance_->endpoint().origin()),
                  "Look at its log, start it again and repeat the command.");
    }
    health_ = app::Health::up;
    return;
  }
  forget_shared_sessions();
  try {
    restart(false);
  } catch (const Error&) {
    // What crashed it may be in its data.
    restart(true);
  }
}

void Target::stop_keeping_connections() {
  if (keep_alive_.exchange(false)) ++epoch_;
}

void Target::note_dropped_connection() {
  constexpr int habit = 5;
  if (++dropped_connections_ >= habit) stop_keeping_connections();
}

}  // namespace rook::engine
