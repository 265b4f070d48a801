#include "rook/support/pauser.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include "rook/support/platform.h"

namespace rook {
namespace {

// A process stops only once the system has let each of its threads run.
constexpr std::chrono::microseconds time_to_stop(100);

// The session's leader is the guardian, which must stay awake.
std::vector<int> one_of_each_group(pid_t session) {
  std::vector<int> members;
  std::set<pid_t> groups;
  for (const pid_t process : platform::all_processes()) {
    if (process == session || getsid(process) != session) continue;
    if (groups.insert(getpgid(process)).second) members.push_back(process);
  }
  return members;
}

class StoppedGroups {
 public:
  StoppedGroups(const std::vector<int>& members, pid_t session) {
    groups_.reserve(members.size());
    for (const pid_t member : members) {
      const pid_t group = getpgid(member);
      if (group > 1 && group != session && killpg(group, SIGSTOP) == 0) groups_.push_back(group);
    }
  }
  ~StoppedGroups() {
    for (const pid_t group : groups_) {
      killpg(group, SIGCONT);
    }
  }
  StoppedGroups(const StoppedGroups&) = delete;
  StoppedGroups& operator=(const StoppedGroups&) = delete;

 private:
  std::vector<pid_t> groups_;
};

}  // namespace

void Pauser::while_paused(const Process& process, const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  const pid_t session = process.session();
  const auto has_left = [&](pid_t member) { return getsid(member) != session; };
  if (members_.empty() || std::ranges::any_of(members_, has_left)) {
    members_ = one_of_each_group(session);
  }
  const StoppedGroups stopped(members_, session);
  std::this_thread::sleep_for(time_to_stop);
  work();
}

}  // namespace rook
