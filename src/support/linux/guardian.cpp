// The guardian is a fork of a program with threads, any of which may have held a lock, so it
// allocates nothing and makes only async-signal-safe calls.

#include "guardian.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <string_view>

#include "rook/support/descriptor.h"
#include "rook/support/platform.h"

namespace rook {
namespace {

constexpr int control = 3;
constexpr int cannot_run = 127;

// Calls `visit` with each name in the folder that is a number, and that number.
template <typename Visit>
void for_each_numbered(const Descriptor& folder, Visit visit) {
  alignas(dirent64) std::array<char, 8192> buffer{};
  ssize_t size = 0;
  while ((size = getdents64(folder.get(), buffer.data(), buffer.size())) > 0) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
      const std::string_view name = entry->d_name;
      int number = 0;
      if (std::from_chars(name.begin(), name.end(), number).ec == std::errc{}) {
        visit(entry->d_name, number);
      }
      offset += entry->d_reclen;
    }
  }
}

void close_descriptors_above(int highest_kept) {
  if (close_range(highest_kept + 1, ~0U, 0) == 0) return;
  const Descriptor folder(open("/proc/self/fd", O_RDONLY | O_DIRECTORY));
  for_each_numbered(folder, [&](const char* /*name*/, int number) {
    if (number > highest_kept && number != folder.get()) close(number);
  });
}

void arrange_descriptors(const GuardianPlan& plan) {
  // Either may have one of the numbers that are about to be assigned.
  const int output_copy = fcntl(plan.output, F_DUPFD, control + 1);
  const int control_copy = fcntl(plan.control, F_DUPFD, control + 1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output_copy, STDOUT_FILENO);
  dup2(output_copy, STDERR_FILENO);
  dup3(control_copy, control, O_CLOEXEC);
  close_descriptors_above(control);
}

[[noreturn]] void give_up(std::string_view message) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(cannot_run);
}

[[noreturn]] void become_shell(const GuardianPlan& plan, char* const* arguments) {
  setpgid(0, 0);
  platform::die_with_parent();
  for (int number = 1; number < NSIG; ++number) {
    signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  if (chdir(plan.directory) != 0) give_up("rook: cannot enter the command's folder\n");
  execve("/bin/sh", arguments, plan.environment);
  give_up("rook: cannot run /bin/sh\n");
}

pid_t start_shell(const GuardianPlan& plan, char* const* arguments) {
  const pid_t shell = _Fork();
  if (shell < 0) give_up("rook: cannot start another process\n");
  if (shell == 0) become_shell(plan, arguments);
  setpgid(shell, shell);
  return shell;
}

// Zero if the process is gone.
pid_t parent_of(const Descriptor& proc, const char* name) {
  const Descriptor folder(openat(proc.get(), name, O_RDONLY | O_DIRECTORY));
  const Descriptor file(openat(folder.get(), "stat", O_RDONLY));
  std::array<char, 256> buffer{};
  const auto size = read(file.get(), buffer.data(), buffer.size());
  if (size <= 0) return 0;

  // "id (name) state parent ...", where the name may hold anything.
  const std::string_view line(buffer.data(), static_cast<std::size_t>(size));
  const auto start = std::min(line.rfind(')') + std::string_view(") S ").size(), line.size());
  pid_t parent = 0;
  std::from_chars(line.begin() + start, line.end(), parent);
  return parent;
}

class Guardian {
 public:
  explicit Guardian(pid_t shell) : shell_(shell) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    deaths_ = Descriptor(signalfd(-1, &child_ended, SFD_NONBLOCK));
  }

  void watch() {
    while (reap()) {
      std::array<pollfd, 2> events{{{control, POLLIN, 0}, {deaths_.get(), POLLIN, 0}}};
      poll(events.data(), events.size(), -1);
      if (events[0].revents == 0) continue;
      char request = 0;
      if (read(control, &request, 1) != 1) return kill_all();
      signal_children(SIGTERM);
    }
  }

  // Lets the shell finish whatever becomes of rook, unless it hangs.
  void wait_out() {
    constexpr int patience_ms = 30'000;
    pollfd death{deaths_.get(), POLLIN, 0};
    while (reap() && shell_ != 0 && poll(&death, 1, patience_ms) > 0) {
    }
    kill_all();
  }

 private:
  // Collects the children that have ended. Returns whether any is left.
  bool reap() {
    signalfd_siginfo notice{};
    [[maybe_unused]] const auto size = read(deaths_.get(), &notice, sizeof notice);
    int status = 0;
    pid_t child = 0;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
      if (child != shell_) continue;
      shell_ = 0;
      const auto code = static_cast<unsigned char>(WIFEXITED(status) ? WEXITSTATUS(status)
                                                                     : 128 + WTERMSIG(status));
      send(control, &code, 1, MSG_NOSIGNAL);
    }
    return child == 0;
  }

  // Signals each child's whole group. A child that is not yet collected keeps its group's id from
  // being reused, so no stranger is hit.
  void signal_children(int number) const {
    if (shell_ != 0) kill(-shell_, number);
    const pid_t self = getpid();
    pid_t last_group = shell_;
    const Descriptor proc(open("/proc", O_RDONLY | O_DIRECTORY));
    for_each_numbered(proc, [&](const char* name, pid_t process) {
      if (parent_of(proc, name) != self) return;
      const pid_t group = getpgid(process);
      if (group == shell_ || group == last_group) return;
      kill(group > 1 && group != self ? -group : process, number);
      last_group = group;
    });
  }

  // Each round orphans the next generation, which the next round finds. It gives up in the end on
  // what cannot be killed, such as another user's process.
  void kill_all() {
    constexpr int round_ms = 10;
    constexpr int max_idle_rounds = 500;
    for (int idle_rounds = 0; idle_rounds < max_idle_rounds && reap();) {
      signal_children(SIGKILL);
      pollfd death{deaths_.get(), POLLIN, 0};
      if (poll(&death, 1, round_ms) == 0) ++idle_rounds;
    }
  }

  pid_t shell_;  // Zero once it has been collected.
  Descriptor deaths_;
};

[[noreturn]] void become_guardian(const GuardianPlan& plan) {
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Under another name it survives `killall -9 rook`, and can clean up after it.
  platform::name_this_process("app-guardian");
  signal(SIGCHLD, SIG_DFL);
  arrange_descriptors(plan);

  Guardian(start_shell(plan, plan.arguments)).watch();
  if (plan.cleanup_arguments != nullptr) {
    shutdown(control, SHUT_WR);  // Its exit code is not the command's.
    Guardian(start_shell(plan, plan.cleanup_arguments)).wait_out();
  }
  _exit(0);
}

}  // namespace

pid_t start_guardian(const GuardianPlan& plan) {
  // The guardian is born with every signal blocked, and stays so.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const pid_t guardian = _Fork();
  if (guardian == 0) become_guardian(plan);
  const int fork_error = errno;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  errno = fork_error;
  return guardian;
}

}  // namespace rook
