#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "rook/engine/executor.h"

namespace rook::evidence {

// Runs steps against one rule, over and over, with the instance to itself.
class Repetition {
 public:
  Repetition(engine::Executor& executor, const model::Rule& rule, engine::RunOptions options)
      : executor_(executor),
        rule_(rule),
        rules_(executor.context().model(), {&rule}),
        options_(options) {}

  struct Count {
    int runs = 0;
    int broken = 0;
    std::optional<engine::Trace> first_broken;

    double rate() const { return static_cast<double>(broken) / runs; }
  };

  using Observer = std::function<void(const engine::Trace&)>;

  engine::Trace once(const model::Sequence& steps);
  Count until_broken(const model::Sequence& steps, int most_runs);
  // A break that turns out to be a field changing on its own is not counted.
  Count count(const model::Sequence& steps, int runs, const Observer& observe = {});

  // Whether the trace's break is only fields that change on their own, which it may take a while to
  // see.
  bool is_drift(const engine::Trace& trace, const engine::Break& broken,
                std::chrono::milliseconds at_least = {});

 private:
  engine::Executor& executor_;
  const model::Rule& rule_;
  engine::RuleSet rules_;
  engine::RunOptions options_;
};

// Long enough to see a clock tick, or a job that runs every second or two.
inline constexpr std::chrono::milliseconds patient_watch(2200);

}  // namespace rook::evidence
