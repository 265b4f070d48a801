#include "rook/support/process.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

#include "guardian.h"
#include "null_terminated.h"
#include "output_tail.h"
#include "rook/support/descriptor.h"
#include "rook/support/error.h"
#include "rook/support/platform.h"

namespace rook {
namespace {

constexpr int max_output_bytes = 256 << 10;
constexpr std::size_t read_bytes = 32 << 10;
constexpr int batch_ms = 20;

Error cannot_start() {
  return Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
}

pid_t launch(const Command& command, const Descriptor& control, const Descriptor& output) {
  std::vector<std::string> arguments{"sh", "-c", command.script};
  std::vector<std::string> cleanup{"sh", "-c", command.cleanup};
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  const auto argument_pointers = null_terminated(arguments);
  const auto cleanup_pointers = null_terminated(cleanup);
  const auto variable_pointers = null_terminated(variables);
  const pid_t guardian = start_guardian(
      {.arguments = argument_pointers.data(),
       .cleanup_arguments = command.cleanup.empty() ? nullptr : cleanup_pointers.data(),
       .environment = variable_pointers.data(),
       .directory = command.directory.empty() ? "." : command.directory.c_str(),
       .control = control.get(),
       .output = output.get()});
  if (guardian < 0) throw cannot_start();
  return guardian;
}

}  // namespace

struct Process::State {
  pid_t guardian = 0;
  Descriptor control;
  Descriptor pipe;

  std::mutex mutex;
  std::condition_variable changed;
  std::optional<int> exit_code;
  bool all_gone = false;
  OutputTail tail{max_output_bytes};

  std::jthread watcher;

  // Takes in what the pipe holds, but no more, however fast it is refilled. Returns how much.
  std::size_t collect_output() {
    const std::lock_guard lock(mutex);
    std::array<char, read_bytes> buffer;
    std::size_t total = 0;
    while (total < max_output_bytes) {
      const auto size = ::read(pipe.get(), buffer.data(), buffer.size());
      if (size <= 0) break;
      tail.append({buffer.data(), static_cast<std::size_t>(size)});
      total += static_cast<std::size_t>(size);
    }
    return total;
  }

  // Returns false once the guardian has ended.
  bool receive_exit_code() {
    unsigned char code = 0;
    const auto size = ::read(control.get(), &code, 1);
    if (size != 1) return size < 0 && errno == EINTR;
    const std::lock_guard lock(mutex);
    exit_code = code;
    changed.notify_all();
    return true;
  }

  void watch() {
    while (true) {
      std::array<pollfd, 2> events{{{control.get(), POLLIN, 0}, {pipe.get(), POLLIN, 0}}};
      ::poll(events.data(), events.size(), -1);
      if (events[0].revents != 0 && !receive_exit_code()) break;
      // Lets lines pile up, so that an app that logs each request does not wake rook for each.
      if (collect_output() < read_bytes) ::poll(events.data(), 1, batch_ms);
    }
    while (::waitpid(guardian, nullptr, 0) < 0 && errno == EINTR) {
    }
    const std::lock_guard lock(mutex);
    // The shell is killed when its guardian is, and then nobody reports it.
    if (!exit_code) exit_code = 128 + SIGKILL;
    all_gone = true;
    changed.notify_all();
  }
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  platform::Ends control = platform::open_socket_pair();
  if (!control.ours) throw cannot_start();
  platform::Ends output = platform::open_pipe(max_output_bytes);
  if (!output.ours) throw cannot_start();

  state_->control = std::move(control.ours);
  state_->pipe = std::move(output.ours);
  state_->guardian = launch(command, control.theirs, output.theirs);
  state_->watcher = std::jthread([state = state_.get()] { state->watch(); });
}

Process::~Process() {
  stop();
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) {
  std::unique_lock lock(state_->mutex);
  if (patience.count() > 0) {
    state_->changed.wait_for(lock, patience, [&] { return state_->exit_code.has_value(); });
  }
  return state_->exit_code;
}

bool Process::has_survivors() {
  const std::lock_guard lock(state_->mutex);
  return !state_->all_gone;
}

void Process::stop(std::chrono::milliseconds grace) {
  const auto all_gone = [&] { return state_->all_gone; };
  std::unique_lock lock(state_->mutex);
  if (grace.count() > 0) {
    platform::send_bytes(state_->control.get(), "T");
    state_->changed.wait_for(lock, grace, all_gone);
  }
  ::shutdown(state_->control.get(), SHUT_WR);
  state_->changed.wait(lock, all_gone);
}

int Process::session() const {
  return state_->guardian;
}

std::string Process::output() const {
  state_->collect_output();
  const std::lock_guard lock(state_->mutex);
  return state_->tail.text();
}

}  // namespace rook
