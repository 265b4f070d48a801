#pragma once

#include <functional>

#include "repetition.h"
#include "rook/evidence/counterexample.h"
#include "rook/shrink/shrink.h"

namespace rook::evidence {

// Shrinks a break that was seen alone, and counts how often the result comes back.
class Reduction {
 public:
  using OnShrink = std::function<void(std::size_t steps)>;

  Reduction(engine::Context& context, Repetition& repetition, const model::Rule& rule,
            engine::Trace seen, const OnShrink& on_shrink);

  // False if the shrunk break is no break after all. After Ctrl-C, or if the app is lost, the best
  // so far stands.
  bool run(const Repetition::Count& confirmed);

  Counterexample describe() const;
  Clock::time_point shrunk_at() const { return shrunk_at_; }

 private:
  const engine::Break& best_break() const { return *best_.find_break(rule_); }
  model::Sequence best_steps() const { return best_.sequence(best_break().step); }
  void keep(engine::Trace trace);
  bool raise_tries(const Repetition::Count& count);
  model::Sequence shrink(model::Sequence steps, shrink::Settings settings);
  Repetition::Count settle_race(model::Sequence& steps, Repetition::Count count);
  bool count_replays();

  engine::Context& context_;
  Repetition& repetition_;
  const model::Rule& rule_;
  const OnShrink& on_shrink_;
  shrink::Settings shrinking_;

  engine::Trace best_;
  Repetition::Count count_;
  bool was_shrunk_ = false;
  bool was_counted_ = false;
  bool is_minimal_ = false;
  Clock::time_point shrunk_at_ = Clock::now();
};

}  // namespace rook::evidence
