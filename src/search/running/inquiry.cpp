#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "running/coordinator.h"

// The part of Coordinator that looks again at whatever went wrong. Sequences that run side by side
// can disturb each other, so only what happens to one alone counts.
namespace rook::search {
namespace {

using Cause = engine::Stop::Cause;

}  // namespace

void Coordinator::isolate_further(Isolation had, const std::string& what_happened) {
  if (had < pool_.isolation()) return;
  const bool shared_instance = had == Isolation::shared_instance;
  pool_.set_isolation(shared_instance ? Isolation::own_instance : Isolation::only_one);
  hooks_.notice(fmt::format(
      "{} only while sequences ran side by side{}, so it does not count; from here on {}",
      what_happened, shared_instance ? "" : " on several instances",
      shared_instance ? "each sequence runs alone on its instance" : "only one runs at a time"));
}

void Coordinator::repeat_alone_if_doubtful(Finished& finished) {
  const auto stop = finished.trace.stop;
  if (!stop || stop->cause == Cause::cancelled || finished.isolation == Isolation::only_one) return;
  if (stop->cause != Cause::model_error) {
    const bool races = engine::has_step(finished.trace.sequence(), model::Step::Kind::parallel);
    if (second_chances_ <= 0 || races || !finished.trace.breaks.empty()) return;
    // Waiting for a second timeout is dear.
    second_chances_ -= stop->cause == Cause::no_reply ? 3 : 1;
  }

  const Isolation had = finished.isolation;
  finished = Pool::Pause(pool_).run(finished.plan);
  if (finished.trace.health != app::Health::up) look_into_outage(finished);
  if (finished.trace.stop) return;
  if (stop->cause == Cause::model_error || ++cured_alone_ >= 2) {
    isolate_further(had, context_.secrets.redact(stop->message) + ": that happened");
    second_chances_ += 2;
  }
}

void Coordinator::look_into_outage(Finished& finished) {
  constexpr int most_hunts = 3;
  const bool is_dead = finished.trace.health == app::Health::dead;
  // Recorded first: with an app that cannot be started again, this is all that will be known.
  if (!result_.crash && !crash_is_proven_) result_.crash = finished.trace;
  if (is_dead && !crash_is_proven_ && crash_hunts_ < most_hunts) hunt_crash(finished.trace);
  if (finished.isolation == Isolation::shared_instance) {
    finished = Pool::Pause(pool_).run(finished.plan);
  }

  engine::Trace& trace = finished.trace;
  if (trace.health == app::Health::dead) ++crashes_;
  if (trace.health == app::Health::hung) {
    ++hangs_;
    if (result_.crash && result_.crash->health == app::Health::hung) result_.crash = trace;
  }
  std::erase_if(trace.breaks, [](const engine::Break& broken) { return broken.crashed; });
}

void Coordinator::hunt_crash(const engine::Trace& trace) {
  constexpr int tries_for_a_race = 5;
  ++crash_hunts_;
  Pool::Pause pause(pool_);
  // The app may have died of another worker's request, or a moment after it answered an earlier
  // one.
  std::vector<model::Sequence> suspects{trace.sequence()};
  std::ranges::move(pool_.sequences_cut_short(), std::back_inserter(suspects));
  suspects.insert(suspects.end(), recent_.rbegin(), recent_.rend());

  const engine::RunOptions options{.linger = engine::crash_linger};
  for (const model::Sequence& steps : suspects) {
    const int tries = engine::has_step(steps, model::Step::Kind::parallel) ? tries_for_a_race : 1;
    for (int attempt = 0; attempt < tries; ++attempt) {
      const engine::Trace again = pause.executor().run(steps, *live_rules_, options);
      if (again.health != app::Health::dead) continue;
      result_.crash = again;
      crash_hunts_ = INT_MAX;
      for (const engine::Break& broken : again.breaks) {
        Suspect suspect{.trace = again, .broken = broken, .options = options};
        if (broken.crashed && judge(pause, suspect) == Ruling::proven) crash_is_proven_ = true;
      }
      if (crash_is_proven_) result_.crash.reset();
      return;
    }
  }
}

Ruling Coordinator::judge(Pool::Pause& pause, Suspect& suspect) {
  measure_effort();
  suspect.found_after = result_.effort;
  const auto started = Clock::now();
  const std::uint64_t requests = context_.requests;
  const Ruling ruling = hooks_.judge(pause.executor(), suspect);
  // A break that came to nothing is part of the search, or such breaks could make it endless.
  if (ruling == Ruling::proven) {
    spent_on_proofs_.seconds += seconds_since(started);
    spent_on_proofs_.requests += context_.requests - requests;
    tally(*suspect.broken.rule).broken = true;
    update_live_rules();
  }
  scaler_.forget_measurement(result_.effort.seconds);
  throw_if_interrupted();
  return ruling;
}

void Coordinator::look_into_breaks(const Finished& finished) {
  const engine::Trace& trace = finished.trace;
  for (const engine::Break& broken : trace.breaks) {
    const model::Rule& rule = *broken.rule;
    if (!is_live(rule)) continue;
    // It ran before the isolation was raised, and is most likely the same disturbance again.
    if (finished.isolation < pool_.isolation() && failed_proofs_[&rule] >= 3) continue;

    Pool::Pause pause(pool_);
    Suspect suspect{
        .trace = trace, .broken = broken, .was_alone = finished.isolation == Isolation::only_one};
    const Ruling ruling = judge(pause, suspect);
    const bool explains_hang = trace.health == app::Health::hung && result_.crash &&
                               rule.builtin == model::Builtin::no_server_error;
    if (ruling == Ruling::proven && explains_hang) result_.crash.reset();
    if (ruling != Ruling::not_reproduced) continue;
    ++failed_proofs_[&rule];
    if (finished.isolation != Isolation::only_one) {
      isolate_further(finished.isolation, fmt::format("rule '{}' broke", rule.id));
    } else if (!tally(rule).unreproduced) {
      tally(rule).unreproduced = std::move(suspect);
    }
  }
}

// Run alone, the sequence learns for good the fields that really are unstable.
void Coordinator::look_into_unstable_fields(const engine::Trace& trace) {
  constexpr int most_hearings = 3;
  bool is_due = false;
  for (const std::string& field : trace.unsettled_fields) {
    if (context_.unstable.skipped_by(model::Builtin::serializable, field)) continue;
    is_due = ++field_hearings_[field] <= most_hearings || is_due;
  }
  if (is_due) Pool::Pause(pool_).executor().run(trace.sequence(), *live_rules_);
}

void Coordinator::look_into_rule_errors(const Finished& finished) {
  for (const engine::RuleError& error : finished.trace.rule_errors) {
    RuleTally& rule = tally(*error.rule);
    if (!rule.error && finished.isolation != Isolation::only_one) {
      const engine::RuleSet only(context_.model(), {error.rule});
      const auto again = Pool::Pause(pool_).executor().run(finished.trace.sequence(), only);
      if (again.rule_errors.empty()) {
        isolate_further(finished.isolation,
                        fmt::format("rule '{}' could not be evaluated", error.rule->id));
        continue;
      }
    }
    if (!rule.error) rule.error = error;
    ++rule.sequences_with_error;
    update_live_rules();
  }
}

}  // namespace rook::search
