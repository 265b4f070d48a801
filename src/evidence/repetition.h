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
        options_(options) {
    options_.settles_the_past = true;
    options_.keeps_sights = true;
  }

  struct Count {
    int runs = 0;
    int broken = 0;
    std::optional<engine::Trace> first_broken;

    double rate() const { return static_cast<double>(broken) / runs; }
  };

  using Observer = std::function<void(const engine::Trace&)>;

  void set_linger(std::chrono::milliseconds linger) { options_.linger = linger; }

  // Whether the rule is false before any step, on an app that cannot be emptied.
  bool is_stuck_broken();
  // Runs the steps on an emptied app. If they break the rule only there, as when the bug uses up
  // data that the app starts with, every later run gets an emptied app too.
  Count try_emptied(const model::Sequence& steps);

  engine::Trace once(const model::Sequence& steps);
  Count until_broken(const model::Sequence& steps, int most_runs);
  // A break that turns out to be a field changing on its own is not counted.
  Count count(const model::Sequence& steps, int runs, const Observer& observe = {});

  // Whether the trace's break is only fields that change on their own, which it may take a while to
  // see.
  bool is_drift(const engine::Trace& trace, const engine::Break& broken,
                std::chrono::milliseconds at_least = {});

 private:
  bool may_stay_broken() const;

  engine::Executor& executor_;
  const model::Rule& rule_;
  engine::RuleSet rules_;
  engine::RunOptions options_;
  bool empties_app_ = false;
  bool is_broken_when_empty_ = false;
};

// Long enough to see a clock tick, or a job that runs every second or two.
inline constexpr std::chrono::milliseconds patient_watch(2200);

}  // namespace rook::evidence
