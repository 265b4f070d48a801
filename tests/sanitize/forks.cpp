// Linked into every program of a sanitized build. A guardian is a fork of a program with threads,
// any of which may have held one of the sanitizer's own locks, and it must not wait for that.

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>

#ifdef ROOK_THREAD_SANITIZER
// ThreadSanitizer sets its locks and its record of descriptors right only in a child of `fork`.
extern "C" pid_t _Fork() noexcept {
  std::fflush(nullptr);  // Its `_exit` would write the child's copy of what is buffered.
  return fork();
}
#endif

// A sanitizer's own `prctl` locks its list of threads to note a new name.
extern "C" int prctl(int option, unsigned long argument) {
  return static_cast<int>(syscall(SYS_prctl, option, argument, 0, 0, 0));
}
