#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace rook {

using Environment = std::map<std::string, std::string>;

Environment current_environment();
// One word for `sh`, whatever the text holds.
std::string shell_quote(std::string_view text);

struct Command {
  std::string script;  // Run with `sh -c`.
  std::filesystem::path directory;
  Environment environment;  // All of it; nothing is inherited.
  // A script that ends what signals cannot reach, such as a container. It runs once all else has
  // ended, even if rook is killed.
  std::string cleanup;
};

// A command running in a process group of its own, with no standard input. Nothing that it starts
// outlives this object or rook, even if rook is killed or a descendant leaves the group. Safe to
// share between threads, and tied to none.
class Process {
 public:
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // The shell's exit code (128 + N after signal N) once it has ended, waiting for at most
  // `patience`. What it started in the background goes on running.
  std::optional<int> wait(std::chrono::milliseconds patience = {});
  // Whether the shell or anything that it started is still running.
  bool has_survivors();
  // SIGTERM, then SIGKILL after `grace`; with no grace, SIGKILL alone. Returns when all are gone.
  void stop(std::chrono::milliseconds grace = {});
  // The end of what it wrote to standard output and error. It is held in memory, since it may
  // contain secrets.
  std::string output() const;
  // The id of the session that it was started in, which holds nothing else but its guardian.
  int session() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct CommandResult {
  std::optional<int> exit_code;  // Empty if it ran out of time.
  std::string output;
};

// Runs a command to its end. Throws Interrupted.
CommandResult run_command(const Command& command, std::chrono::seconds timeout);

}  // namespace rook
