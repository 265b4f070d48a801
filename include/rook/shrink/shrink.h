#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "rook/model/model.h"
#include "rook/support/interrupt.h"

namespace rook::shrink {

// Runs a candidate. If it broke the rule, gives the steps that really ran, as far as the break.
using Attempt = std::function<std::optional<model::Sequence>(const model::Sequence&)>;

struct Settings {
  Clock::time_point deadline = Clock::time_point::max();
  // How often to run a candidate before giving it up.
  int tries = 1;
  int tries_with_group = 3;
  // Leaves values, actors, order and timing as they are.
  bool only_drops_steps = false;
  std::function<void(const model::Sequence&)> on_progress = [](const model::Sequence&) {};
};

struct Result {
  model::Sequence steps;
  // No pass helps any more, and no single step can go. False after the deadline or Ctrl-C.
  bool is_minimal = false;
  std::size_t runs = 0;
};

// Makes a failing sequence as simple as it can. Each result was run, and broke the rule.
Result shrink(const model::Model& model, model::Sequence failing, const Attempt& attempt,
              const Settings& settings);

}  // namespace rook::shrink
