#include "backends/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "rook/support/environment.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "rook/support/paths.h"
#include "rook/support/text.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_output_bytes = 8 << 20;

// Without those in the repo, such as an activated .venv/bin or node_modules/.bin.
Words trusted_folders(const fs::path& repo) {
  Words folders = folders_on_path();
  std::erase_if(folders, [&](const std::string& folder) { return leads_into(folder, repo); });
  // An empty PATH would mean the current folder.
  return folders.empty() ? Words{"/usr/bin", "/bin"} : folders;
}

fs::path require_program(const std::string& name, const Words& folders) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return fs::absolute(name);
    throw Error(fmt::format("{} is missing, or is not executable", name));
  }
  if (const auto program = find_program(name, folders)) return *program;
  throw Error(fmt::format("the program '{}' was not found on PATH", name),
              "Install it, or choose another agent. Folders on PATH that are relative or inside "
              "the repo do not count.");
}

bool is_flooded(const Scratch& scratch) {
  for (const char* name : {"out", "err"}) {
    std::error_code error;
    if (fs::file_size(scratch.file(name), error) > max_output_bytes && !error) return true;
  }
  return false;
}

// Empty if it had to be stopped.
std::optional<int> run_within_limits(const Command& command, const Scratch& scratch,
                                     std::chrono::seconds timeout) {
  constexpr std::chrono::milliseconds slice(20);
  constexpr std::chrono::milliseconds grace(200);
  const auto deadline = Clock::now() + timeout;
  Process process(command);
  std::optional<int> exit_code;
  while (!exit_code && !interrupted() && Clock::now() < deadline && !is_flooded(scratch)) {
    exit_code = process.wait(slice);
  }
  process.stop(grace);
  throw_if_interrupted();
  return exit_code;
}

}  // namespace

Scratch::Scratch(const fs::path& repo) {
  fs::path parent = variable_or("TMPDIR", "/tmp");
  // Some agents read instructions in the folders above their own.
  if (parent.is_relative() || leads_into(parent, repo)) parent = "/tmp";
  std::string pattern = parent / "rook-agent-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Error(
        fmt::format("cannot make a folder in {}: {}", parent.string(), std::strerror(errno)),
        "Set TMPDIR to a folder that you can write to.");
  }
  path_ = pattern;
  fs::create_directory(workspace());
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Program::Program(const std::string& name, const Setup& setup)
    : repo_(setup.repo), timeout_(setup.limits.timeout), environment_(current_environment()) {
  const Words folders = trusted_folders(repo_);
  path_ = require_program(name, folders);
  environment_["PATH"] = fmt::format("{}", fmt::join(folders, ":"));
  std::erase_if(environment_, [](const auto& variable) {
    const std::string& key = variable.first;
    return key.starts_with("ROOK_ENV_") || key == "PWD" || key == "OLDPWD";
  });
}

Output Program::run(const Scratch& scratch, const Words& arguments, const std::string& input,
                    const Announce& announce) const {
  throw_if_interrupted();
  Words words{path_};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const std::string line = join_words(words);
  write_file(scratch.file("in"), input);
  announce(line, input);

  const Command command{.script = fmt::format("exec {} <../in >../out 2>../err", line),
                        .directory = scratch.workspace(),
                        .environment = environment_};
  const std::optional<int> exit_code = run_within_limits(command, scratch, timeout_);
  if (is_flooded(scratch)) {
    return {.reply = {.trouble = Trouble::failed, .reason = "printed more than 8 MB"}};
  }
  Output output{.exit_code = exit_code.value_or(0),
                .out = read_file(scratch.file("out")),
                .err = read_file(scratch.file("err"))};
  output.reply.received = output.out;
  if (!output.err.empty()) output.reply.received += "\n--- standard error ---\n" + output.err;
  if (!exit_code) output.reply.trouble = Trouble::timed_out;
  return output;
}

std::string describe_exit(const Output& output) {
  constexpr std::size_t max_lines = 3;
  Words lines;
  std::istringstream text(output.err.empty() ? output.out : output.err);
  for (std::string line; std::getline(text, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) lines.push_back(line);
    if (lines.size() > max_lines) lines.erase(lines.begin());
  }
  return fmt::format("exited with code {}{}{}", output.exit_code, lines.empty() ? "" : ": ",
                     fmt::join(lines, " "));
}

}  // namespace rook::agent
