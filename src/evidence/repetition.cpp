#include "repetition.h"

#include <algorithm>

namespace rook::evidence {

using std::chrono::milliseconds;

// A rule about `state` sees what earlier runs left, so after one break any step would seem to break
// it.
bool Repetition::may_stay_broken() const {
  return rule_.kind == model::RuleKind::state && !rules_.state_readers().empty() &&
         !executor_.context().model().app.has_reset() && !is_broken_when_empty_;
}

bool Repetition::is_stuck_broken() {
  return may_stay_broken() && !executor_.target().instance().can_restart() &&
         executor_.is_broken_already(rules_);
}

Repetition::Count Repetition::try_emptied(const model::Sequence& steps) {
  if (empties_app_ || !executor_.target().instance().can_restart() ||
      executor_.context().model().app.has_reset())
    return {};
  empties_app_ = true;
  Count count = until_broken(steps, 1);
  empties_app_ = count.broken > 0;
  return count;
}

engine::Trace Repetition::once(const model::Sequence& steps) {
  engine::Target& target = executor_.target();
  if (empties_app_) {
    target.restart(true);
  } else if (may_stay_broken() && target.instance().can_restart() &&
             executor_.is_broken_already(rules_)) {
    target.restart(true);
    is_broken_when_empty_ = executor_.is_broken_already(rules_);
  }
  return executor_.run(steps, rules_, options_);
}

Repetition::Count Repetition::until_broken(const model::Sequence& steps, int most_runs) {
  Count count;
  while (count.runs < most_runs && count.broken == 0) {
    ++count.runs;
    engine::Trace trace = once(steps);
    if (trace.find_break(rule_) == nullptr) continue;
    count.broken = 1;
    count.first_broken = std::move(trace);
  }
  return count;
}

Repetition::Count Repetition::count(const model::Sequence& steps, int runs,
                                    const Observer& observe) {
  // Each new start has learned a field, so there are only so many.
  while (true) {
    Count count;
    for (; count.runs < runs; ++count.runs) {
      engine::Trace trace = once(steps);
      if (observe) observe(trace);
      if (trace.find_break(rule_) == nullptr) continue;
      if (count.broken++ == 0) count.first_broken = std::move(trace);
    }
    if (!count.first_broken) return count;

    const bool is_erratic =
        count.broken < count.runs && !engine::has_step(steps, model::Step::Kind::parallel);
    const engine::Trace& trace = *count.first_broken;
    if (!is_drift(trace, *trace.find_break(rule_), is_erratic ? patient_watch : milliseconds())) {
      return count;
    }
  }
}

bool Repetition::is_drift(const engine::Trace& trace, const engine::Break& broken,
                          milliseconds at_least) {
  // A timer that fires inside the sequence fires well inside three times its length.
  std::chrono::microseconds patience = trace.duration * 3 + milliseconds(5);
  const auto is_a_time = [](const engine::Difference& difference) {
    return difference.left && engine::looks_like_time(*difference.left);
  };
  if (std::ranges::all_of(broken.differences, is_a_time)) {
    at_least = std::max(at_least, milliseconds(1100));
  }
  patience = std::max<std::chrono::microseconds>(patience, at_least);
  engine::RunOptions options = options_;
  options.linger = {};
  return executor_.explained_by_drift(trace.sequence(broken.step), broken, patience, options);
}

}  // namespace rook::evidence
