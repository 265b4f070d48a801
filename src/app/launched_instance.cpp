#include "launched_instance.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "folders.h"
#include "probe.h"
#include "rook/app/start_error.h"
#include "rook/http/pausing_client.h"
#include "rook/support/error.h"
#include "rook/support/interrupt.h"
#include "rook/support/log.h"
#include "rook/support/random.h"

namespace rook::app {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr auto first_poll_pause = 2ms;
constexpr auto longest_poll_pause = 25ms;
constexpr auto first_poll_timeout = 2s;
constexpr auto stop_grace = 300ms;
constexpr auto time_to_die = 500ms;
constexpr auto stop_command_limit = 60s;
constexpr auto stop_command_limit_when_interrupted = 15s;

std::string describe_exit(int code) {
  const int signal = code - 128;
  if (signal <= 0 || signal >= SIGRTMIN) return fmt::format("exited with code {}", code);
  return fmt::format("exited with code {} (signal {}: {})", code, signal, strsignal(signal));
}

// Asks `has_ended`, which may wait a moment itself, until it says yes or `stop` is out of time.
template <typename HasEnded>
void wait_for_stop_command(HasEnded has_ended) {
  const auto began = Clock::now();
  while (!has_ended()) {
    const auto limit = interrupted() ? stop_command_limit_when_interrupted : stop_command_limit;
    if (Clock::now() - began > limit) break;
  }
}

std::string advice_when_not_ready(const http::Response& last, std::uint16_t port,
                                  const std::string& path) {
  if (last.failure == http::Failure::unreachable) {
    return fmt::format(
        "Nothing listens on port {}. app.start must make the app listen on 127.0.0.1:$PORT; if it "
        "is only slow, raise app.start_timeout_s.",
        port);
  }
  const auto outcome = last.failure == http::Failure::none
                           ? fmt::format("was answered {}", last.status)
                           : std::string(http::describe(last.failure));
  return fmt::format(
      "The last request, GET {}, {}. Set app.ready to a path that answers below 500, or raise "
      "app.start_timeout_s.",
      path, outcome);
}

}  // namespace

LaunchedInstance::LaunchedInstance(const Workspace& workspace, const Recipe& recipe,
                                   const Enclosure& enclosure, const Secrets& secrets,
                                   Environment environment, int number)
    : recipe_(recipe),
      enclosure_(enclosure),
      secrets_(secrets),
      mailbox_(workspace.sandbox_folder() / fmt::format("mailbox-{}", number)),
      data_folder_(workspace.run_folder() / fmt::format("data-{}", number)),
      log_(workspace.run_folder() / fmt::format("app-{}.log", number), secrets),
      stop_log_(workspace.run_folder() / fmt::format("stop-{}.log", number), secrets),
      endpoint_{.port = ports_[0].number()},
      environment_(std::move(environment)) {
  environment_["PORT"] = std::to_string(endpoint_.port);
  for (std::size_t index = 1; index < ports_.size(); ++index) {
    environment_[fmt::format("PORT{}", index + 1)] = std::to_string(ports_[index].number());
  }
  // Only what is valid in the name of a container, a Compose project or a database.
  environment_["ROOK_INSTANCE"] = fmt::format("rook{:08x}{}", unpredictable_seed() >> 32, number);
  environment_["ROOK_DATA_DIR"] = data_folder_;
  reset_data_folder();
  if (recipe_.sandbox.kind == Sandbox::Kind::none && !recipe_.stop.empty()) {
    stop_on_kill_.emplace(in_sandbox(recipe_.stop),
                          workspace.run_folder() / fmt::format("running-{}", number));
  }
}

LaunchedInstance::~LaunchedInstance() {
  if (!process_) return;
  try {
    // `stop` comes first, as it may need the app, or what `start` left running, to do its work.
    run_stop_command();
    terminate();
    log_.save(output());
  } catch (const std::exception& error) {
    log_debug(error.what());
  }
}

bool LaunchedInstance::start(const std::stop_token& cancel) {
  throw_if_interrupted();
  auto started = std::make_shared<Process>(prepare_start());
  {
    const std::lock_guard lock(mutex_);
    if (process_) earlier_output_ = process_->output() + "[rook started the app again]\n";
    process_ = std::move(started);
  }
  return wait_until_ready(cancel);
}

Command LaunchedInstance::prepare_start() {
  if (recipe_.sandbox.kind == Sandbox::Kind::none) return in_sandbox(recipe_.start);
  supervisor_.emplace(mailbox_);
  return in_sandbox(Supervisor::script(recipe_.start, recipe_.stop));
}

Command LaunchedInstance::in_sandbox(const std::string& script) const {
  std::vector<Mount> own{{Mount::Kind::writable, data_folder_, data_folder_}};
  if (supervisor_) own.push_back(supervisor_->mount());
  return enclosure_.wrap(script, environment_, own);
}

bool LaunchedInstance::wait_until_ready(const std::stop_token& cancel) {
  const auto deadline = Clock::now() + recipe_.start_timeout;
  std::chrono::microseconds pause = first_poll_pause;
  // A request cannot be cancelled, so it gets more time only once it has proved to need it.
  milliseconds timeout = first_poll_timeout;
  while (!cancel.stop_requested()) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now());
    const auto response =
        fetch(endpoint_, recipe_.ready_path, std::min(timeout, std::max(left, time_to_die)));
    if (response.failure == http::Failure::none && response.status < 500) return true;
    if (has_failed_to_start()) {
      throw StartError(
          StartError::Cause::exited,
          failure(fmt::format("the app {} before it was ready", describe_exit(*process()->wait())),
                  "app.start must keep the app running and listening on 127.0.0.1:$PORT; "
                  "app.setup can install what it needs."));
    }
    if (Clock::now() >= deadline) {
      const bool listens = response.failure != http::Failure::unreachable;
      throw StartError(
          listens ? StartError::Cause::not_ready : StartError::Cause::not_listening,
          failure(fmt::format("the app was not ready after {} s", recipe_.start_timeout.count()),
                  advice_when_not_ready(response, endpoint_.port,
                                        secrets_.redact(recipe_.ready_path))));
    }
    if (response.failure == http::Failure::timed_out) timeout *= 2;
    sleep_for(pause);
    pause = std::min<std::chrono::microseconds>(pause * 9 / 8, longest_poll_pause);
  }
  return false;
}

// A `start` that succeeds and has a `stop` may have asked a daemon for an app that is yet to come.
bool LaunchedInstance::has_failed_to_start() {
  const bool may_use_daemon = !recipe_.stop.empty() && !supervisor_;
  return has_exited() && (process()->wait() != 0 || !may_use_daemon);
}

Error LaunchedInstance::failure(const std::string& message, std::string_view advice) {
  return Error(message,
               log_.save_for_hint(output(), std::string(advice) + sandbox_advice(recipe_.sandbox)));
}

std::unique_ptr<http::Transport> LaunchedInstance::connect() {
  // A container's processes are not rook's descendants.
  if (recipe_.sandbox.kind == Sandbox::Kind::docker) return http::make_loopback_client(endpoint_);
  return http::make_pausing_client(endpoint_, [this](const std::function<void()>& work) {
    pauser_.while_paused(*process(), work);
  });
}

void LaunchedInstance::restart(bool empty_data_folder) {
  if (empty_data_folder) run_stop_command();
  process()->stop();
  // Going on would pass off the same app, with the same data, as a new one.
  if (!http::refuses_connections(endpoint_)) {
    throw failure("cannot restart the app: it still listens after rook killed what it had started",
                  empty_data_folder
                      ? "Give the model an app.stop that ends it."
                      : "The restart fault needs an app that app.start runs itself, not through a "
                        "daemon. Change app.start, or take restart out of search.faults.");
  }
  if (empty_data_folder) reset_data_folder();
  start({});
}

// After a shell that succeeded, the app may go on in the background or under a daemon.
bool LaunchedInstance::has_exited() {
  const auto running = process();
  const auto code = running->wait();
  if (!code) return false;
  return *code != 0 || (!running->has_survivors() && http::refuses_connections(endpoint_));
}

Health LaunchedInstance::probe(milliseconds patience) {
  if (has_exited()) return Health::dead;
  const auto health = probe_over_http(endpoint_, recipe_.ready_path, patience);
  // Its last words and its exit code come a moment after its port closes.
  if (health == Health::dead) process()->wait(time_to_die);
  return has_exited() ? Health::dead : health;
}

std::string LaunchedInstance::log_tail() {
  const auto running = process();
  const bool exited = has_exited();
  auto tail = log_.tail(running->output());
  if (!exited) return tail;
  return fmt::format("{}{}[the app {}]", tail, tail.empty() ? "" : "\n",
                     describe_exit(*running->wait()));
}

// It runs after Ctrl-C too, since what it would leave behind is beyond rook's own reach.
void LaunchedInstance::run_stop_command() {
  if (recipe_.stop.empty()) return;
  if (supervisor_ && supervisor_->ask_to_run_stop()) {
    bool has_run = false;
    wait_for_stop_command([&] {
      const bool is_gone = process()->wait(5ms).has_value();
      has_run = supervisor_->has_run_stop();
      return has_run || is_gone;
    });
    if (has_run || !process()->wait()) return;
  }
  Process stopping(in_sandbox(recipe_.stop));
  wait_for_stop_command([&] { return stopping.wait(50ms).has_value(); });
  if (const auto said = stopping.output(); !said.empty()) stop_log_.save(said);
}

void LaunchedInstance::terminate() {
  if (!supervisor_) return process()->stop(stop_grace);
  if (supervisor_->ask_to_terminate()) process()->wait(stop_grace);
  process()->stop();
}

void LaunchedInstance::reset_data_folder() {
  std::error_code error;
  if (!remove_tree(data_folder_) || !std::filesystem::create_directories(data_folder_, error)) {
    throw Error(fmt::format("cannot make {} an empty folder", data_folder_.string()),
                "If the app writes there as another user, have app.stop remove those files.");
  }
}

std::shared_ptr<Process> LaunchedInstance::process() const {
  const std::lock_guard lock(mutex_);
  return process_;
}

std::string LaunchedInstance::output() const {
  const std::lock_guard lock(mutex_);
  return earlier_output_ + process_->output();
}

}  // namespace rook::app
