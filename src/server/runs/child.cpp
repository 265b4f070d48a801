#include "runs/child.h"

#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "rook/support/platform.h"

namespace rook::server {
namespace {

Error cannot_start() {
  return Error(std::string("cannot start a process for the run: ") + std::strerror(errno));
}

}  // namespace

Child::Child() {
  platform::Ends ends = platform::open_socket_pair();
  if (!ends.ours) throw cannot_start();
  channel_.emplace(std::move(ends.ours));
  // In a session of its own, it gets the operator's Ctrl-C only from the server.
  process_ = platform::spawn({.program = platform::own_program(),
                              .arguments = {"rook", "served-run"},
                              .shares_errors = true,
                              .has_own_session = true,
                              .channel = ends.theirs.get()});
  if (process_ < 0) throw cannot_start();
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
