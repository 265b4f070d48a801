#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "rook/engine/executor.h"

namespace rook::search {

// Counted from the start of the search, without the time and requests spent on proving.
struct Effort {
  std::size_t sequences = 0;
  std::uint64_t requests = 0;
  double seconds = 0;
};

// A break that the search saw, and that has yet to be seen again.
struct Suspect {
  engine::Trace trace;
  engine::Break broken;
  engine::RunOptions options;  // What it takes to see it.
  bool was_alone = true;
  Effort found_after;
};

struct ActionTally {
  const model::Action* action = nullptr;
  std::size_t accepted = 0;
  std::size_t refused = 0;
  std::size_t failed = 0;
  std::optional<engine::Exchange> example;  // The first time that it was not accepted.

  std::size_t sent() const { return accepted + refused + failed; }
};

struct RuleTally {
  const model::Rule* rule = nullptr;
  std::size_t checks = 0;
  bool broken = false;
  std::optional<engine::RuleError> error;
  std::size_t sequences_with_error = 0;
  std::optional<Suspect> unreproduced;
};

struct Result {
  Effort effort;
  std::size_t steps = 0;
  std::vector<ActionTally> actions;
  std::vector<RuleTally> rules;
  int instances = 1;

  std::size_t inconclusive = 0;
  std::optional<Error> inconclusive_example;
  // A sequence that brought the app down, unless a broken `no_server_error` already tells of it.
  std::optional<engine::Trace> crash;
  // Why the search did not finish.
  std::optional<Error> failure;
  bool interrupted = false;
};

}  // namespace rook::search
