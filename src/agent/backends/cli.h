#pragma once

#include <string>
#include <vector>

#include "backends/program.h"

namespace rook::agent {

// A coding agent's command line, used as a plain model with its tools turned off.
class Cli : public Backend {
 public:
  Reply send(const Prompt& prompt, const Announce& announce) final;

 protected:
  Cli(const std::string& name, const Setup& setup) : program_(name, setup), model_(setup.model()) {}

  Program& program() { return program_; }

 private:
  virtual Words arguments(const Prompt& prompt, const Scratch& scratch) const = 0;
  // Fills in the text and the cost. Returns what the program complained of, if anything.
  virtual std::string read(const Output& output, const Scratch& scratch, Reply& reply) const = 0;

  Program program_;
  std::string model_;
};

// The JSON objects that a program printed, whether as one document or one to a line.
std::vector<Value> events_in(const std::string& output);
// The last of this type, or null.
Value last_event(const std::vector<Value>& events, std::string_view type);

}  // namespace rook::agent
