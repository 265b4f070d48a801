#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backends/backend.h"
#include "rook/support/process.h"

namespace rook::agent {

using Words = std::vector<std::string>;

// A private temporary folder for one call of a program.
class Scratch {
 public:
  explicit Scratch(const std::filesystem::path& repo);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  // Where the program runs. It is empty, so that no project's instructions or hooks are loaded.
  std::filesystem::path workspace() const { return path_ / "workspace"; }
  // A file beside the workspace.
  std::filesystem::path file(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct Output {
  int exit_code = 0;
  std::string out;
  std::string err;
  Reply reply;  // With `received`, and the trouble if rook had to stop the program.
};

// An agent that runs on this machine.
class Program {
 public:
  // `name` is a path, or is looked up in the folders on PATH that are absolute and outside the
  // repo. Throws Error if it is not there.
  Program(const std::string& name, const Setup& setup);

  const std::filesystem::path& path() const { return path_; }
  Scratch scratch() const { return Scratch(repo_); }
  void unset(const std::string& variable) { environment_.erase(variable); }
  // The program reads `input`, and then the end of its input.
  Output run(const Scratch& scratch, const Words& arguments, const std::string& input,
             const Announce& announce) const;

 private:
  std::filesystem::path repo_;
  std::chrono::seconds timeout_;
  Environment environment_;
  std::filesystem::path path_;
};

// "exited with code 1: " and the end of what the program said.
std::string describe_exit(const Output& output);

// Splits at spaces, except in quotes or after a backslash. Nothing is expanded.
Words split_words(const std::string& line);
// The reverse, which `sh` reads alike.
std::string join_words(const Words& words);
// The command line with the files that it names relative to `folder` made absolute, since the
// program will run elsewhere.
std::string anchor_command(const std::string& line, const std::filesystem::path& folder);

}  // namespace rook::agent
