#include "reduction.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "chance.h"

namespace rook::evidence {
namespace {

using Count = Repetition::Count;

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace

Reduction::Reduction(engine::Context& context, Repetition& repetition, const model::Rule& rule,
                     engine::Trace seen, const OnShrink& on_shrink)
    : context_(context), repetition_(repetition), rule_(rule), on_shrink_(on_shrink) {
  keep(std::move(seen));
}

void Reduction::keep(engine::Trace trace) {
  best_ = std::move(trace);
  count_ = {.runs = 1, .broken = 1};
  was_counted_ = false;
  on_shrink_(engine::count_steps(best_steps()));
}

bool Reduction::run(const Count& confirmed) {
  const auto budget = std::chrono::duration<double>(context_.model().search.shrink_seconds);
  shrinking_.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(budget);
  try {
    raise_tries(confirmed);
    do {
      shrink(best_steps(), shrinking_);
      if (interrupted()) return true;
      if (!count_replays()) return false;
    } while (is_minimal_ && raise_tries(count_));
  } catch (const Interrupted&) {
    is_minimal_ = false;
  } catch (const Error&) {
    // The app is lost. The search will say so; the finding is kept.
    is_minimal_ = false;
  }
  return true;
}

// A break that does not always come back may have made good candidates look bad.
bool Reduction::raise_tries(const Count& count) {
  const int needed = tries_for(count);
  int& tries = races(best_steps()) ? shrinking_.tries_with_group : shrinking_.tries;
  if (needed <= tries || Clock::now() >= shrinking_.deadline) return false;
  tries = needed;
  shrinking_.tries_with_group = std::max(shrinking_.tries_with_group, needed);
  return true;
}

model::Sequence Reduction::shrink(model::Sequence steps, shrink::Settings settings) {
  engine::Trace latest;
  const auto attempt = [&](const model::Sequence& candidate) -> std::optional<model::Sequence> {
    latest = repetition_.once(candidate);
    const engine::Break* broken = latest.find_break(rule_);
    // A crash must not be traded for some milder error.
    if (broken == nullptr || broken->crashed != best_break().crashed) return std::nullopt;
    return latest.sequence(broken->step);
  };
  settings.on_progress = [&](const model::Sequence& /*steps*/) { keep(latest); };
  was_shrunk_ = true;
  is_minimal_ = false;
  shrink::Result result = shrink::shrink(context_.model(), std::move(steps), attempt, settings);
  is_minimal_ = result.is_minimal;
  shrunk_at_ = Clock::now();
  return std::move(result.steps);
}

// Gives the race its surest timing. A step may have stayed only because the race was lost each time
// it was left out, so each gets another and longer trial with that timing.
Count Reduction::settle_race(model::Sequence& steps, Count count) {
  constexpr int fewest_tries = 10;
  const int replays = context_.model().search.replays;
  while (races(steps)) {
    if (count.rate() < 0.9) {
      // The count that is reported is a fresh one, not the luckiest of those that were compared.
      steps = surest_timing(repetition_, steps, count.rate());
      count = repetition_.count(steps, replays);
    }
    if (!is_minimal_ || count.broken == 0) break;
    shrink::Settings settings = shrinking_;
    settings.only_drops_steps = true;
    settings.tries_with_group = std::max(fewest_tries, tries_for(count));
    model::Sequence shorter = shrink(steps, settings);
    if (shorter == steps) break;
    steps = std::move(shorter);
    count = repetition_.count(steps, replays);
  }
  return count;
}

bool Reduction::count_replays() {
  const int replays = context_.model().search.replays;
  model::Sequence steps = best_steps();
  Count count = repetition_.count(steps, replays);
  if (!races(steps) && count.broken == 0 && repetition_.try_emptied(steps).broken > 0) {
    // The app ran dry while shrinking, which made good candidates look bad.
    steps = shrink(steps, shrinking_);
    count = repetition_.count(steps, replays);
  }
  count = settle_race(steps, std::move(count));
  // A change that comes only in some runs of steps with no race may be a timer's, which a busy
  // machine held up when it was first watched for.
  const bool may_be_a_timer = count.broken < count.runs && !races(steps) &&
                              rule_.builtin == model::Builtin::refused_changes_nothing;
  if (may_be_a_timer && repetition_.is_drift(best_, best_break(), std::chrono::seconds(1))) {
    return false;
  }
  if (count.broken == 0) {
    if (!may_be_a_timer && repetition_.is_drift(best_, best_break())) return false;
    const int missed = count.runs;
    count = repetition_.until_broken(steps, 20 * replays);
    count.runs += missed;
  }
  was_counted_ = true;
  if (!count.first_broken) {
    // It was seen alone, so it stands, with the one run that showed it.
    count_ = {.runs = count.runs + 1, .broken = 1};
    is_minimal_ = false;
    return true;
  }
  best_ = std::move(*count.first_broken);
  count_ = {.runs = count.runs, .broken = count.broken};
  return true;
}

Counterexample Reduction::describe() const {
  Counterexample counterexample = describe_break(best_, best_break(), context_.secrets);
  if (rule_.builtin) counterexample.skipped_fields = context_.skipped_fields(*rule_.builtin);
  counterexample.times_broken = count_.broken;
  counterexample.times_run = count_.runs;
  // Of a race, only the run that succeeded was kept, which says nothing of how sure it is.
  counterexample.is_flaky = was_counted_ ? count_.broken < count_.runs : races(best_steps());
  counterexample.is_minimal = is_minimal_;
  counterexample.was_replayed = was_counted_;
  if (was_shrunk_) counterexample.shrink_method = "greedy-passes";
  counterexample.model_hash = context_.model().hash;
  counterexample.created_at = utc_now();
  return counterexample;
}

}  // namespace rook::evidence
