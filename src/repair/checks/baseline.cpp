#include "checks/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "readings.h"
#include "rook/evidence/proof.h"
#include "rook/support/text.h"

namespace rook::repair {
namespace {

using evidence::Counterexample;
using Verdict = evidence::Replay::Verdict;

search::Settings brief_search(std::vector<model::Sequence> starts) {
  return {.seed = 1,
          .sequences = 1000,
          .seconds = 15,
          .workers = search::default_workers(),
          .starting_points = std::move(starts)};
}

// A break that depends on chance may not show in the run whose readings are kept.
engine::Trace run_with_readings(engine::Executor& executor, const Counterexample& counterexample) {
  constexpr int tries = 20;
  const engine::RuleSet rules(executor.context().model(), {&counterexample.rule});
  engine::Trace trace;
  for (int tried = 0; tried < tries && trace.breaks.empty(); ++tried) {
    trace = executor.run(counterexample.steps, rules, {.replay = true, .keeps_sights = true});
  }
  return trace;
}

Error not_reproduced(const Counterexample& counterexample, const evidence::Replay& replay,
                     const Source& source) {
  if (replay.verdict == Verdict::proves_nothing) {
    return Error(fmt::format("a replay of {} on the unpatched app proves nothing: {}",
                             counterexample.id, replay.reason->what()),
                 replay.reason->hint());
  }
  const std::string message =
      fmt::format("{} held in {} on {}, so there is nothing to fix", counterexample.rule.id,
                  counted(replay.times_run, "replay"),
                  source.checkout() != nullptr ? "HEAD" : "the unpatched app");
  return Error(message, source.has_uncommitted_work()
                            ? "A fix is made for HEAD. If the bug is in your uncommitted work, "
                              "commit that first."
                            : "If it is fixed already, `rook verify` checks that.");
}

}  // namespace

Baseline::Baseline(const Workshop& workshop, const git::Changes& rook_files)
    : workshop_(workshop), rig_(workshop) {
  rig_.apply(rook_files);
}

template <typename Work>
auto Baseline::with_app(const Work& work) {
  return workshop_.waiting.time([&] {
    auto result = work(rig_.app());
    rig_.stop_app();
    return result;
  });
}

Reproduction Baseline::reproduce(const Counterexample& counterexample) {
  try {
    rig_.app();
  } catch (const Error& error) {
    if (!workshop_.source.has_uncommitted_work()) throw;
    throw Error(fmt::format("on HEAD, without your uncommitted work, {}", error.what()),
                error.hint() + "\nIf the app needs any of that work, commit it first.");
  }
  return with_app([&](engine::Target& target) {
    engine::Context& context = workshop_.context;
    const auto replay =
        evidence::replay(context, target, counterexample, {.searches_around = false});
    if (replay.verdict != Verdict::broken) {
      rig_.stop_app();
      throw not_reproduced(counterexample, replay, workshop_.source);
    }
    broken_rules_.insert(counterexample.rule.id);
    engine::Executor executor(context, target);
    const engine::Trace trace = run_with_readings(executor, counterexample);
    effective_steps_[counterexample.id] = find_effective_steps(trace);
    return Reproduction{
        .steps = tell_with_readings(trace, context.secrets) + printable(replay.seen.explanation),
        .log = trace.log_tail.empty() ? target.instance().log_tail() : trace.log_tail};
  });
}

const TestRun& Baseline::project_tests() {
  if (!project_tests_) project_tests_ = rig_.run_project_tests();
  return *project_tests_;
}

const TestRun& Baseline::project_tests_again() {
  if (!second_project_tests_) second_project_tests_ = rig_.run_project_tests();
  return *second_project_tests_;
}

const regression::Trial& Baseline::regression_test(const Case& subject) {
  const std::string& name = subject.test.test.name;
  if (const auto known = regression_tests_.find(name); known != regression_tests_.end()) {
    return known->second;
  }
  constexpr int tries_for_a_race = 3;
  regression::Trial trial = rig_.run_regression_test(subject);
  const bool is_a_race =
      subject.counterexample.is_flaky ||
      engine::has_step(subject.counterexample.steps, model::Step::Kind::parallel);
  for (int tried = 1; is_a_race && tried < tries_for_a_race; ++tried) {
    if (trial.result != regression::Trial::Result::passed) break;
    trial = rig_.run_regression_test(subject);
  }
  return regression_tests_[name] = trial;
}

search::RuleTally Baseline::search_briefly(const model::Rule& rule,
                                           std::vector<model::Sequence> starts) {
  const search::Hooks hooks{.judge = [](engine::Executor& executor, const search::Suspect& seen) {
    return evidence::prove(executor, seen, [](std::size_t /*steps*/) {}).ruling;
  }};
  const search::Result result = with_app([&](engine::Target& target) {
    return search::search(workshop_.context, target, {&rule}, brief_search(std::move(starts)),
                          hooks);
  });
  throw_if_interrupted();
  return result.rules.front();
}

bool Baseline::breaks(const Counterexample& seen) {
  if (broken_rules_.contains(seen.rule.id)) return true;
  std::vector<Counterexample> witnesses{seen};
  for (Counterexample saved : workshop_.saved) {
    if (saved.rule.id != seen.rule.id) continue;
    saved.rule = seen.rule;
    witnesses.push_back(std::move(saved));
  }
  std::vector<model::Sequence> starts;
  const bool is_replayed = with_app([&](engine::Target& target) {
    return std::ranges::any_of(witnesses, [&](const Counterexample& witness) {
      starts.push_back(witness.steps);
      return evidence::replay(workshop_.context, target, witness, {.searches_around = false})
                 .verdict == Verdict::broken;
    });
  });
  if (!is_replayed && !search_briefly(seen.rule, starts).broken) return false;
  broken_rules_.insert(seen.rule.id);
  return true;
}

bool Baseline::cannot_evaluate(const model::Rule& rule) {
  return search_briefly(rule, {}).error.has_value();
}

ActionEffects Baseline::effects_of(const std::string& action) {
  constexpr std::int64_t sequences = 300;
  if (!effects_) {
    effects_ = with_app([&](engine::Target& target) {
      return sample_effects(workshop_.context, target, sequences);
    });
  }
  return (*effects_)[action];
}

bool Baseline::crashes(const model::Sequence& steps) {
  return with_app([&](engine::Target& target) {
    const engine::RuleSet no_rules(workshop_.context.model(), {});
    const engine::Trace trace =
        engine::Executor(workshop_.context, target)
            .run(steps, no_rules, {.replay = true, .linger = engine::crash_linger});
    return trace.health != app::Health::up;
  });
}

}  // namespace rook::repair
