#include "runs/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace rook::server {
namespace {

Error cannot_start(int code) {
  return Error(std::string("cannot start a process for the run: ") + std::strerror(code));
}

pid_t spawn(const Descriptor& channel) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, channel.get(), child_channel);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, child_channel + 1);
  // In a session of its own, it gets the operator's Ctrl-C only from the server.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  std::string program = "rook";
  std::string command = "served-run";
  const std::array<char*, 3> arguments{program.data(), command.data(), nullptr};
  pid_t process = 0;
  // This path is the server's own program, even after an upgrade has replaced the file.
  const int code =
      ::posix_spawn(&process, "/proc/self/exe", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) throw cannot_start(code);
  return process;
}

}  // namespace

Child::Child() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw cannot_start(errno);
  }
  channel_.emplace(Descriptor(ends[0]));
  process_ = spawn(Descriptor(ends[1]));
}

Child::~Child() {
  kill();
  while (::waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Child::interrupt() const {
  ::kill(process_, SIGTERM);
}

void Child::kill() const {
  ::kill(process_, SIGKILL);
}

}  // namespace rook::server
