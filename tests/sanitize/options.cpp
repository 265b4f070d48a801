// Linked into every program of a sanitized build. Variables would not do, since a test may start
// rook with an environment of its own, and may ignore a child's output and its exit code.

// Without this the exit code would be 1, which from rook means that a rule is broken.
#define COMMON_OPTIONS "exitcode=86:log_path='" ROOK_SANITIZER_REPORTS "/report'"

extern "C" const char* __asan_default_options() {
  return COMMON_OPTIONS ":handle_abort=1:check_initialization_order=1";
}

extern "C" const char* __ubsan_default_options() {
  return COMMON_OPTIONS ":print_stacktrace=1";
}

// As a guardian ends, it would be blamed for its parent's threads, and made to wait a second for
// them. Some tests also start threads after a fork.
extern "C" const char* __tsan_default_options() {
  return COMMON_OPTIONS
      ":halt_on_error=1:report_thread_leaks=0"
      ":atexit_sleep_ms=0:die_after_fork=0";
}

// Debian's cpp-httplib is not instrumented, so the guard of a static text that it sends is unseen.
extern "C" const char* __tsan_default_suppressions() {
  return "race:httplib::detail::send_socket\n";
}
