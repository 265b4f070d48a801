#include "rook/evidence/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "repetition.h"
#include "rook/evidence/proof.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::evidence {
namespace {

using engine::Outcome;
using Verdict = Replay::Verdict;

bool failed_before(const model::Call& call) {
  return !call.ok && (!call.status || *call.status >= 500);
}

bool was_accepted(const model::Step& stored) {
  return std::ranges::any_of(stored.calls, &model::Call::ok);
}

// What the replays showed, other than a break.
class Findings {
 public:
  Findings(const Counterexample& stored, const Secrets& secrets)
      : stored_(stored), secrets_(secrets) {}

  void observe(const engine::Trace& trace) {
    if (!shown) shown = describe_steps(trace, SIZE_MAX, secrets_);
    if (!doubt) doubt = find_doubt(trace);
    was_checked = was_checked || trace.checks.contains(&stored_.rule);
    was_always_split =
        was_always_split && std::ranges::any_of(trace.steps, &engine::StepRecord::was_split);
    note_refusals(trace);
  }

  std::optional<Counterexample> shown;
  std::optional<Error> doubt;
  std::optional<std::size_t> refused_step;
  bool needs_search = false;
  bool was_checked = false;
  bool was_always_split = true;

 private:
  std::optional<Error> find_doubt(const engine::Trace& trace) const {
    if (trace.stop) return engine::describe_stop(trace, secrets_);
    if (!trace.rule_errors.empty()) {
      const engine::RuleError& error = trace.rule_errors.front();
      return Error("the rule cannot be evaluated: " + secrets_.redact(error.message),
                   secrets_.redact(error.hint));
    }
    for (const engine::StepRecord& record : trace.steps) {
      const auto& calls = stored_.steps[record.position].calls;
      if (!record.any(Outcome::failed) || std::ranges::any_of(calls, failed_before)) continue;
      const auto failed =
          std::ranges::find(record.exchanges, Outcome::failed, &engine::Exchange::outcome);
      return Error(fmt::format("step {} fails, and did not before: {}", record.position + 1,
                               secrets_.redact(failed->describe())),
                   "A rule that holds because the app fails is not fixed.");
    }
    return std::nullopt;
  }

  void note_refusals(const engine::Trace& trace) {
    std::set<std::string> accepted_actions;
    for (const engine::StepRecord& record : trace.steps) {
      if (was_accepted(stored_.steps[record.position]) && record.all(Outcome::refused)) {
        refused_step = std::min(refused_step.value_or(record.position), record.position);
        // The second refund refused and the first still accepted: the feature plainly works.
        const bool is_last = record.position + 1 == stored_.steps.size();
        const auto works = [&](const model::Call& call) {
          return accepted_actions.contains(call.action);
        };
        needs_search = needs_search || !is_last || !std::ranges::all_of(record.step.calls, works);
      }
      for (const model::Call& call : record.step.calls) {
        if (call.ok) accepted_actions.insert(call.action);
      }
    }
    // Steps that could not be bound did not put the rule to the test either.
    needs_search = needs_search || trace.steps.size() < stored_.steps.size();
  }

  const Counterexample& stored_;
  const Secrets& secrets_;
};

const model::Action* find_never_accepted(const Counterexample& stored,
                                         const search::Result& result) {
  for (const search::ActionTally& tally : result.actions) {
    const auto uses_it = [&](const model::Step& step) {
      return std::ranges::count(step.calls, tally.action->name, &model::Call::action) > 0;
    };
    if (tally.accepted == 0 && !tally.action->expect_refused &&
        std::ranges::any_of(stored.steps, uses_it)) {
      return tally.action;
    }
  }
  return nullptr;
}

std::optional<Error> find_doubt(const search::Result& result, const Counterexample& stored,
                                const Secrets& secrets) {
  const search::RuleTally& rule = result.rules.front();
  if (result.failure) return result.failure;
  if (result.crash) return engine::describe_stop(*result.crash, secrets);
  if (rule.error) {
    return Error("the rule cannot be evaluated: " + secrets.redact(rule.error->message),
                 secrets.redact(rule.error->hint));
  }
  if (rule.unreproduced) return Error("the rule broke once in the search, and then never again");
  if (result.inconclusive * 2 > result.effort.sequences) return result.inconclusive_example;
  if (const model::Action* action = find_never_accepted(stored, result)) {
    return Error(fmt::format("'{}' was never accepted in {} around the stored steps", action->name,
                             counted(result.effort.sequences, "sequence")),
                 "The rule holds only because the feature is off. If that is meant, delete this "
                 "counterexample.");
  }
  if (rule.checks == 0 && !stored.rule.when) {
    return Error("the rule was never checked, in the replays or around them",
                 "The model may have lost a reader or a fault that the rule needs.");
  }
  return std::nullopt;
}

void search_around(engine::Context& context, engine::Target& target, const Counterexample& stored,
                   int workers, Replay& replay) {
  search::Hooks hooks{.judge = [&](engine::Executor& executor, const search::Suspect& suspect) {
    Proof proof = prove(executor, suspect, [](std::size_t /*steps*/) {});
    if (proof.counterexample) replay.seen = std::move(*proof.counterexample);
    return proof.ruling;
  }};
  search::Settings settings{.seed = stored.seed,
                            .sequences = 300,
                            .seconds = 15,
                            .workers = workers,
                            .starting_points = {stored.steps},
                            .stay_close = true};
  search::Result result = search::search(context, target, {&stored.rule}, settings, hooks);
  if (!result.rules.front().broken && !result.failure && !result.interrupted &&
      find_never_accepted(stored, result) != nullptr) {
    // Before calling a feature dead, look for it further afield.
    replay.sequences_around = result.effort.sequences;
    settings.stay_close = false;
    settings.sequences = 1000;
    result = search::search(context, target, {&stored.rule}, settings, hooks);
  }
  replay.sequences_around += result.effort.sequences;
  if (result.rules.front().broken) {
    replay.verdict = Verdict::broken;
    return;
  }
  throw_if_interrupted();
  replay.reason = find_doubt(result, stored, context.secrets);
}

void replay_stored_steps(engine::Executor& executor, const Counterexample& stored, int times,
                         Findings& findings, Replay& replay) {
  const Secrets& secrets = executor.context().secrets;
  const engine::RunOptions options{
      .replay = true,
      .linger = stored.crashes_the_app() ? engine::crash_linger : std::chrono::milliseconds()};
  std::optional<Counterexample> crash;
  const auto observe = [&](const engine::Trace& trace) {
    ++replay.times_run;
    findings.observe(trace);
    const engine::Break* broken = trace.find_break(stored.rule);
    if (broken != nullptr && trace.health != app::Health::up) {
      crash = describe_break(trace, *broken, secrets);
    }
    // Each further replay would only wait for the same timeout.
    if (broken == nullptr && trace.health != app::Health::up) throw Error(*findings.doubt);
  };
  try {
    const auto count =
        Repetition(executor, stored.rule, options).count(stored.steps, times, observe);
    replay.times_run = count.runs;
    replay.times_broken = count.broken;
    if (const auto& trace = count.first_broken) {
      replay.seen = describe_break(*trace, *trace->find_break(stored.rule), secrets);
    }
  } catch (const Error& error) {
    // An app that rook did not start stays down after the crash that the replay was to show.
    if (crash) {
      replay.times_broken = 1;
      replay.seen = std::move(*crash);
    }
    if (!findings.doubt) findings.doubt = error;
  }
}

}  // namespace

Replay replay(engine::Context& context, engine::Target& target, const Counterexample& stored,
              const ReplaySettings& settings) {
  constexpr int usual_times = 10;
  const int times =
      settings.times.value_or(stored.is_flaky ? stored.replays_to_be_sure() : usual_times);
  Replay replay;
  Findings findings(stored, context.secrets);
  {
    engine::Executor executor(context, target);
    replay_stored_steps(executor, stored, times, findings, replay);
  }
  if (replay.times_broken > 0) {
    replay.verdict = Verdict::broken;
    return replay;
  }

  replay.seen = findings.shown.value_or(Counterexample{});
  replay.refused_step = findings.refused_step;
  replay.reason = findings.doubt;
  if (!replay.reason && findings.was_always_split) {
    replay.reason =
        Error("in every replay a token expired within a group, whose requests then did not meet",
              "Give the app's tokens a longer life.");
  }
  // A fix may well make `when` false, but a rule without one has to have been put to the test.
  replay.has_missed_rule = !findings.was_checked;
  const bool needs_search = findings.needs_search || (replay.has_missed_rule && !stored.rule.when);
  if (!replay.reason && needs_search && settings.searches_around) {
    search_around(context, target, stored, settings.workers, replay);
  }
  if (replay.reason) replay.verdict = Verdict::proves_nothing;
  return replay;
}

}  // namespace rook::evidence
