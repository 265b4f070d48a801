#pragma once

#include <sys/types.h>

namespace rook {

// A guardian is a fork of rook that starts one command and adopts all of its orphans. It talks over
// a socket: it writes the shell's exit code as one byte, and ends when no descendant is left. Any
// byte that it reads makes it send them SIGTERM, and the end of its input, which the kernel brings
// about even if rook is killed, makes it send SIGKILL.
struct GuardianPlan {
  char* const* arguments;
  char* const* cleanup_arguments;  // For a last shell, after all else has ended. May be null.
  char* const* environment;
  const char* directory;
  int control;  // The guardian's end of the socket.
  int output;   // Becomes the command's standard output and error.
};

// Returns the guardian's id, or -1 with errno set.
pid_t start_guardian(const GuardianPlan& plan);

}  // namespace rook
