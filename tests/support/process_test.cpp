#include "rook/support/process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <catch2/catch.hpp>

#include <csignal>
#include <fstream>
#include <thread>

#include "common/temp_dir.h"
#include "eventually.h"
#include "output_tail.h"
#include "rook/support/descriptor.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "rook/support/pauser.h"

using namespace rook;
using namespace std::chrono_literals;
using test::eventually;

namespace {

// Leaves a process that is orphaned, in a session of its own, and deaf to SIGTERM.
const std::string escape =
    R"((setsid sh -c 'trap "" TERM; echo $$ >tmp; mv tmp pid; exec sleep 600' &); )";

Command command(std::string script, std::filesystem::path directory = {}) {
  return {std::move(script), std::move(directory), current_environment()};
}

pid_t wait_for_pid(const test::TempDir& folder) {
  REQUIRE(eventually([&] { return std::filesystem::exists(folder / "pid"); }));
  return std::stoi(read_file(folder / "pid"));
}

bool is_gone(pid_t process) {
  return ::kill(process, 0) != 0;
}

// Stands in for rook, to be signalled. It exits with 42 if its command is interrupted.
pid_t fork_owner_of(const Command& owned) {
  const pid_t owner = ::fork();
  if (owner != 0) return owner;
  catch_interrupts();
  try {
    run_command(owned, 600s);
  } catch (const Interrupted&) {
    ::_exit(42);
  }
  ::_exit(1);
}

}  // namespace

TEST_CASE("a command gets its folder and environment, and no input") {
  const test::TempDir folder;
  write_file(folder / "file", "content ");
  const auto result = run_command({"cat file -; echo \"$ONLY$HOME\" >&2; exit 3",
                                   folder.path(),
                                   {{"ONLY", "this"}, {"PATH", std::getenv("PATH")}}},
                                  60s);
  CHECK(result.exit_code == 3);
  CHECK(result.output == "content this\n");
}

TEST_CASE("a command inherits no descriptor and no ignored signal") {
  const Descriptor leaky(::fcntl(STDOUT_FILENO, F_DUPFD, 50));
  const auto leaked = "test -e /proc/self/fd/" + std::to_string(leaky.get());
  CHECK(run_command(command(leaked), 60s).exit_code == 1);

  const auto previous = std::signal(SIGUSR1, SIG_IGN);
  CHECK(run_command(command("kill -USR1 $$"), 60s).exit_code == 128 + SIGUSR1);
  std::signal(SIGUSR1, previous);
}

TEST_CASE("a command that cannot run or does not end is reported") {
  const test::TempDir folder;
  const auto misplaced = run_command(command("true", folder / "missing"), 60s);
  CHECK(misplaced.exit_code == 127);
  CHECK_THAT(misplaced.output, Catch::Contains("folder"));
  CHECK_FALSE(run_command(command("sleep 600"), 0s).exit_code);
}

TEST_CASE("quoted text reaches a command unchanged") {
  const std::string text = GENERATE("", "it's", "$(echo x) `y` \\ \" * \n; z");
  CHECK(run_command(command("printf %s " + shell_quote(text)), 60s).output == text);
}

TEST_CASE("stopping ends descendants that have left the group") {
  const test::TempDir folder;
  Process process(command(escape, folder.path()));
  const auto escaped = wait_for_pid(folder);
  CHECK(process.wait(60s) == 0);
  CHECK(process.has_survivors());
  process.stop(GENERATE(0ms, 20ms));
  CHECK(is_gone(escaped));
  CHECK_FALSE(process.has_survivors());
}

TEST_CASE("a grace period lets a process end by itself") {
  Process process(command("trap 'exit 7' TERM; echo up; while :; do sleep 0.01; done"));
  REQUIRE(eventually([&] { return process.output() == "up\n"; }));
  const bool graceful = GENERATE(true, false);
  process.stop(graceful ? 60s : 0s);
  CHECK(process.wait() == (graceful ? 7 : 128 + SIGKILL));
}

TEST_CASE("a process outlives the thread that started it") {
  std::optional<Process> process;
  std::jthread([&] { process.emplace(command("sleep 0.1; exit 5")); }).join();
  CHECK(process->wait(60s) == 5);
}

TEST_CASE("nothing outlives an owner that is killed or interrupted") {
  const int signal = GENERATE(SIGKILL, SIGINT);
  const test::TempDir folder;
  const pid_t owner = fork_owner_of(command(escape + "sleep 600", folder.path()));
  REQUIRE(owner > 0);
  const auto escaped = wait_for_pid(folder);
  ::kill(owner, signal);
  int status = 0;
  ::waitpid(owner, &status, 0);
  CHECK(status == (signal == SIGKILL ? SIGKILL : W_EXITCODE(42, 0)));
  CHECK(eventually([&] { return is_gone(escaped); }));
}

TEST_CASE("only the end of a long output is kept") {
  const auto output = run_command(command("seq 1000000 1500000"), 60s).output;
  CHECK(output.size() == 256 << 10);
  CHECK(output.ends_with("\n1500000\n"));
}

TEST_CASE("a tail starts at the start of a line") {
  OutputTail tail(8);
  tail.append("one\ntwo\n");
  CHECK(tail.text() == "one\ntwo\n");
  tail.append("three\n");
  CHECK(tail.text() == "three\n");
  tail.append("a very long line\nend");
  CHECK(tail.text() == "end");
}

TEST_CASE("a paused command stands still with its children, and then goes on") {
  const test::TempDir folder;
  const Process process(command("sleep 600 & echo $! >tmp; mv tmp pid; wait", folder.path()));
  const pid_t child = wait_for_pid(folder);
  const auto is_stopped = [&] {
    std::ifstream stat("/proc/" + std::to_string(child) + "/stat");
    std::string line;
    return std::getline(stat, line) && line.find(") T ") != std::string::npos;
  };
  Pauser().while_paused(process, [&] { CHECK(eventually(is_stopped)); });
  CHECK(eventually([&] { return !is_stopped(); }));
  CHECK_FALSE(is_gone(child));
}

TEST_CASE("a paused command does not outlive an owner that is killed") {
  const test::TempDir folder;
  const pid_t owner = ::fork();
  if (owner == 0) {
    const Process process(command("echo $$ >tmp; mv tmp pid; exec sleep 600", folder.path()));
    eventually([&] { return std::filesystem::exists(folder / "pid"); });
    Pauser().while_paused(process, [] { ::raise(SIGKILL); });
  }
  ::waitpid(owner, nullptr, 0);
  const pid_t child = wait_for_pid(folder);
  CHECK(eventually([&] { return is_gone(child); }));
}
