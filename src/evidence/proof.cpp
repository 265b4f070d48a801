#include "rook/evidence/proof.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "repetition.h"
#include "rook/shrink/shrink.h"

namespace rook::evidence {
namespace {

using search::Ruling;
using std::chrono::milliseconds;
using Count = Repetition::Count;

bool races(const model::Sequence& steps) {
  return engine::has_step(steps, model::Step::Kind::parallel);
}

bool timed_out(const engine::Trace& trace) {
  return trace.stop && !trace.steps.empty() &&
         std::ranges::count(trace.steps.back().exchanges, http::Failure::timed_out,
                            &engine::Exchange::failure) > 0;
}

// How often a candidate must be run to see, 99 times in 100, a break that comes back at this rate.
int tries_for(const Count& count) {
  constexpr double most = 60;
  if (count.broken == count.runs) return 1;
  const double rate = std::max<double>(count.broken, 0.5) / (count.runs + 1);
  return static_cast<int>(std::min(std::ceil(std::log(0.01) / std::log(1 - rate)), most));
}

// The same requests, released in other ways: a race may need one member to be a little ahead.
std::vector<model::Sequence> other_timings(const model::Sequence& steps) {
  std::vector<model::Sequence> timings;
  for (const int gap_us : {0, 1, 100, 500, 2000}) {
    for (const bool reversed : {false, true}) {
      model::Sequence timing = steps;
      for (model::Step& step : timing) {
        if (step.kind != model::Step::Kind::parallel) continue;
        if (reversed) std::ranges::reverse(step.calls);
        step.offsets_us.clear();
        for (int member = 0; gap_us > 0 && member < std::ssize(step.calls); ++member) {
          step.offsets_us.push_back(member * gap_us);
        }
      }
      if (timing != steps) timings.push_back(std::move(timing));
    }
  }
  return timings;
}

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

class Prover {
 public:
  Prover(engine::Executor& executor, const search::Suspect& suspect,
         const std::function<void(std::size_t)>& on_shrink)
      : executor_(executor),
        settings_(executor.context().model().search),
        suspect_(suspect),
        rule_(*suspect.broken.rule),
        on_shrink_(on_shrink) {
    repetition_.emplace(executor, rule_, engine::RunOptions{});
  }

  Proof run() {
    const model::Sequence found = suspect_.trace.sequence(suspect_.broken.step);
    Proof proof{.steps_before = engine::count_steps(found)};
    if (repetition_->is_stuck_broken()) {
      // Nothing can be tried again. Only a rule that held for a step is known to have been broken
      // by one.
      if (suspect_.broken.step == 0) return proof;
      keep(suspect_.trace);
      return proven(proof);
    }
    // Shrinking can slip from a real change to one that a job makes. That field is then learned,
    // and the break as it was found gets another hearing.
    for (int hearing = 0; hearing < 3; ++hearing) {
      const Count confirmed = confirm(found);
      if (!confirmed.first_broken) {
        if (hearing > 0 || has_innocent_cause()) proof.ruling = Ruling::dismissed;
        return proof;
      }
      keep(*confirmed.first_broken);
      if (shrink_and_count(confirmed)) return proven(proof);
    }
    return proof;
  }

 private:
  Proof proven(Proof proof) const {
    proof.ruling = Ruling::proven;
    proof.counterexample = describe_best();
    proof.seconds_to_minimal = seconds_to_minimal_;
    return proof;
  }

  // The search did not wait for the past to settle, so what it saw may have been an earlier step's
  // work.
  bool saw_unsettled_past() const {
    return rule_.settle_ms > 0 && rule_.builtin != model::Builtin::serializable &&
           engine::compares_with_past(rule_);
  }

  const engine::Break& best_break() const { return *best_.find_break(rule_); }
  model::Sequence best_steps() const { return best_.sequence(best_break().step); }

  void keep(engine::Trace trace) {
    best_ = std::move(trace);
    count_ = {.runs = 1, .broken = 1};
    on_shrink_(engine::count_steps(best_steps()));
  }

  Count confirm(const model::Sequence& steps) {
    int most_runs = races(steps) ? 40 : 10;
    if (timed_out(suspect_.trace)) most_runs = 2;
    if (saw_unsettled_past()) most_runs = races(steps) ? 3 : 1;
    if (suspect_.options.linger.count() > 0) {
      // Most crashes come before the reply, and then nothing has to wait for one after it.
      if (Count count = repetition_->until_broken(steps, 1); count.first_broken) return count;
      repetition_.emplace(executor_, rule_, suspect_.options);
    }
    Count count = repetition_->until_broken(steps, most_runs);
    while (count.first_broken &&
           repetition_->is_drift(*count.first_broken, *count.first_broken->find_break(rule_))) {
      count = repetition_->until_broken(steps, most_runs);
    }
    // Chance is the likelier reason why a race or a changed field does not come back.
    const bool may_be_used_up =
        !races(steps) && suspect_.broken.differences.empty() && !saw_unsettled_past();
    return count.first_broken || !may_be_used_up ? count : repetition_->try_emptied(steps);
  }

  // For a difference that never came back: a slow clock, or a job that runs now and then.
  bool has_innocent_cause() {
    if (saw_unsettled_past()) return true;
    const auto& differences = suspect_.broken.differences;
    if (differences.empty()) return false;
    const auto is_a_time = [](const engine::Difference& difference) {
      return difference.left && difference.right && engine::looks_like_time(*difference.left) &&
             engine::looks_like_time(*difference.right);
    };
    // The alternative to waiting is a run that proves nothing.
    const bool waits_long = suspect_.was_alone && !std::ranges::all_of(differences, is_a_time);
    return repetition_->is_drift(suspect_.trace, suspect_.broken,
                                 waits_long ? patient_watch * 5 : patient_watch / 2) ||
           std::ranges::all_of(differences, is_a_time);
  }

  // False if the shrunk break is no break after all.
  bool shrink_and_count(const Count& confirmed) {
    const auto budget = std::chrono::duration<double>(settings_.shrink_seconds);
    shrink::Settings shrinking{.deadline = Clock::now() +
                                           std::chrono::duration_cast<Clock::duration>(budget)};
    try {
      raise_tries(shrinking, confirmed);
      do {
        shrink(shrinking);
        if (interrupted()) return true;
        if (!count_replays(shrinking)) return false;
      } while (is_minimal_ && raise_tries(shrinking, count_));
    } catch (const Interrupted&) {
      is_minimal_ = false;
    } catch (const Error&) {
      // The app is lost. The search will say so; the finding is kept.
      is_minimal_ = false;
    }
    return true;
  }

  // A break that does not always come back may have made good candidates look bad.
  bool raise_tries(shrink::Settings& shrinking, const Count& count) const {
    const int needed = tries_for(count);
    int& tries = races(best_steps()) ? shrinking.tries_with_group : shrinking.tries;
    if (needed <= tries || Clock::now() >= shrinking.deadline) return false;
    tries = needed;
    shrinking.tries_with_group = std::max(shrinking.tries_with_group, needed);
    return true;
  }

  void shrink(shrink::Settings settings) {
    engine::Trace latest;
    const auto attempt = [&](const model::Sequence& candidate) -> std::optional<model::Sequence> {
      latest = repetition_->once(candidate);
      const engine::Break* broken = latest.find_break(rule_);
      // A crash must not be traded for some milder error.
      if (broken == nullptr || broken->crashed != best_break().crashed) return std::nullopt;
      return latest.sequence(broken->step);
    };
    settings.on_progress = [&](const model::Sequence& /*steps*/) { keep(latest); };
    is_minimal_ = false;
    is_minimal_ =
        shrink::shrink(executor_.context().model(), best_steps(), attempt, settings).is_minimal;
    seconds_to_minimal_ = seconds_since(started_);
  }

  bool count_replays(const shrink::Settings& shrinking) {
    model::Sequence steps = best_steps();
    Count count = repetition_->count(steps, settings_.replays);
    if (!races(steps) && count.broken == 0 && repetition_->try_emptied(steps).broken > 0) {
      // The app ran dry while shrinking, which made good candidates look bad.
      shrink(shrinking);
      steps = best_steps();
      count = repetition_->count(steps, settings_.replays);
    }
    if (races(steps) && count.rate() < 0.9) {
      // The count that is reported is a fresh one, not the luckiest of those that were compared.
      steps = surest_timing(steps, count.rate());
      count = repetition_->count(steps, settings_.replays);
    }
    if (count.broken == 0) {
      if (repetition_->is_drift(best_, best_break())) return false;
      const int missed = count.runs;
      count = repetition_->until_broken(steps, 20 * settings_.replays);
      count.runs += missed;
    }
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

  model::Sequence surest_timing(model::Sequence steps, double rate) {
    constexpr int runs = 10;
    for (model::Sequence& timing : other_timings(steps)) {
      int broken = 0;
      for (int run = 0; run < runs; ++run) {
        broken += repetition_->until_broken(timing, 1).broken;
      }
      if (broken <= rate * runs) continue;
      rate = static_cast<double>(broken) / runs;
      steps = std::move(timing);
      if (broken == runs) break;
    }
    return steps;
  }

  Counterexample describe_best() const {
    engine::Context& context = executor_.context();
    Counterexample counterexample = describe_break(best_, best_break(), context.secrets);
    if (rule_.builtin) counterexample.skipped_fields = context.unstable.list_for(*rule_.builtin);
    counterexample.times_broken = count_.broken;
    counterexample.times_run = count_.runs;
    counterexample.is_flaky = count_.broken < count_.runs;
    counterexample.is_minimal = is_minimal_;
    counterexample.model_hash = context.model().hash;
    counterexample.created_at = utc_now();
    return counterexample;
  }

  engine::Executor& executor_;
  const model::SearchSettings& settings_;
  const search::Suspect& suspect_;
  const model::Rule& rule_;
  const std::function<void(std::size_t)>& on_shrink_;
  std::optional<Repetition> repetition_;
  Clock::time_point started_ = Clock::now();

  engine::Trace best_;
  Count count_;
  bool is_minimal_ = false;
  double seconds_to_minimal_ = 0;
};

}  // namespace

Proof prove(engine::Executor& executor, const search::Suspect& suspect,
            const std::function<void(std::size_t steps)>& on_shrink) {
  return Prover(executor, suspect, on_shrink).run();
}

}  // namespace rook::evidence
