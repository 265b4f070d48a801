#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "null_terminated.h"
#include "rook/support/platform.h"

namespace rook::platform {
namespace {

void plan_descriptors(const Spawn& plan, posix_spawn_file_actions_t& files) {
  const bool has_channel = plan.channel >= 0;
  if (has_channel) posix_spawn_file_actions_adddup2(&files, plan.channel, spawned_channel);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream == STDERR_FILENO && plan.shares_errors) continue;
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files,
                                           (has_channel ? spawned_channel : STDERR_FILENO) + 1);
}

}  // namespace

std::vector<pid_t> all_processes() {
  std::vector<pid_t> processes;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id > 0) processes.push_back(id);
  }
  return processes;
}

std::string own_program() {
  return "/proc/self/exe";
}

void name_this_process(const char* name) {
  ::prctl(PR_SET_NAME, name);
}

void die_with_parent() {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
}

pid_t spawn(Spawn plan) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  plan_descriptors(plan, files);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (plan.has_own_session) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t process = -1;
  const int code = ::posix_spawnp(&process, plan.program.c_str(), &files, &attributes,
                                  null_terminated(plan.arguments).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = code;
  return code == 0 ? process : -1;
}

}  // namespace rook::platform
