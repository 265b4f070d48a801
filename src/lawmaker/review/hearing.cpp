#include "review/hearing.h"

#include <fmt/format.h>

#include <algorithm>

#include "review/trial_context.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::lawmaker {
namespace {

constexpr std::int64_t trial_sequences = 600;
constexpr double trial_seconds = 8;
constexpr double second_chance_seconds = 30;
constexpr std::size_t most_replays = 60;

bool is_unheard(const Verdict& verdict) {
  return verdict.passed() && verdict.checks == 0 && !verdict.broke;
}

class Hearing {
 public:
  Hearing(std::vector<Verdict>& verdicts, const model::Model& model, const Court& court)
      : model_(model), court_(court), context_(model, court.target, court.secrets) {
    for (Verdict& verdict : verdicts) {
      const model::Rule* rule = model.find_rule(verdict.proposal.rule.id);
      // A trial has no restarts; they are slow, and `durable` is never approved unasked.
      if (verdict.passed() && rule->builtin != model::Builtin::durable) cases_[rule] = &verdict;
    }
  }

  void run() {
    if (cases_.empty()) return;
    const std::int64_t tried = search_for_unheard(trial_sequences, trial_seconds);
    // A slow app is no reason to say that a rule never applies.
    if (tried < trial_sequences / 2) search_for_unheard(trial_sequences / 2, second_chance_seconds);
    look_again_at_broken_rules();
    for (const auto& [rule, verdict] : cases_) {
      if (!is_unheard(*verdict)) continue;
      verdict->objection =
          fmt::format("it never applies: {} in the trial",
                      rule->when ? "its `when` was never true" : "its scope never occurred");
    }
  }

 private:
  void object_to_error(const engine::RuleError& error) {
    cases_.at(error.rule)->objection =
        "it can't be evaluated: " +
        shorten(court_.secrets.redact(context_.secrets.redact(error.message)), 200);
  }

  // Deep states that the traffic reached by luck must not be left to luck again.
  std::vector<model::Sequence> starting_points() const {
    std::vector<model::Sequence> points;
    for (const model::Scenario& scenario : model_.scenarios) {
      points.push_back(scenario.steps);
    }
    std::ranges::move(recorded_sequences(), std::back_inserter(points));
    return points;
  }

  // The longest runs of accepted steps first.
  std::vector<model::Sequence> recorded_sequences() const {
    std::multimap<std::ptrdiff_t, model::Sequence, std::greater<>> by_depth;
    for (const search::Recording& recording : court_.material.traffic) {
      model::Sequence steps;
      std::ptrdiff_t depth = 0;
      for (const search::RecordedStep& step : recording.steps) {
        steps.push_back(step.record.step);
        depth += std::ranges::count(step.record.step.calls, true, &model::Call::ok);
      }
      if (!recording.stop && depth > 0) by_depth.emplace(depth, std::move(steps));
    }
    std::vector<model::Sequence> sequences;
    for (auto& [depth, steps] : by_depth) {
      if (sequences.size() < most_replays) sequences.push_back(std::move(steps));
    }
    return sequences;
  }

  // Gives the number of sequences that it ran.
  std::int64_t search_for_unheard(std::int64_t sequences, double seconds) {
    std::vector<const model::Rule*> rules;
    for (const auto& [rule, verdict] : cases_) {
      if (is_unheard(*verdict)) rules.push_back(rule);
    }
    if (rules.empty()) return 0;
    // One at a time, so that no rule is blamed for what another sequence did.
    const search::Settings settings{.seed = 1,
                                    .sequences = sequences,
                                    .seconds = seconds,
                                    .workers = 1,
                                    .starting_points = starting_points()};
    search::Hooks hooks;
    hooks.judge = [](auto&, const auto&) { return search::Ruling::proven; };
    hooks.progress = [this](const auto&) { court_.still_working(); };
    const search::Result result = search::search(context_, court_.target, rules, settings, hooks);
    throw_if_interrupted();
    if (result.failure && result.effort.sequences == 0) throw Error(*result.failure);
    for (const search::RuleTally& tally : result.rules) {
      cases_.at(tally.rule)->checks = tally.checks;
      cases_.at(tally.rule)->broke = tally.broken;
      if (tally.error) object_to_error(*tally.error);
    }
    return static_cast<std::int64_t>(result.effort.sequences);
  }

  // The search drops a rule at its first break, which may be a bug or a misreading of the app.
  void look_again_at_broken_rules() {
    std::vector<const model::Rule*> broken;
    for (const auto& [rule, verdict] : cases_) {
      if (verdict->broke && verdict->passed() && rule->check) broken.push_back(rule);
    }
    if (broken.empty()) return;

    const engine::RuleSet rules(model_, broken);
    engine::Executor executor(context_, court_.target);
    std::map<const model::Rule*, std::size_t> checks;
    std::map<const model::Rule*, std::size_t> breaks;
    const auto started = Clock::now();
    for (const model::Sequence& steps : recorded_sequences()) {
      if (seconds_since(started) > trial_seconds) break;
      court_.still_working();
      const engine::Trace trace = executor.run(steps, rules);
      std::ranges::for_each(trace.rule_errors, [&](const auto& error) { object_to_error(error); });
      for (const auto& [rule, count] : trace.checks) {
        checks[rule] += count;
        breaks[rule] += trace.find_break(*rule) != nullptr ? 1 : 0;
      }
    }
    constexpr std::size_t enough_to_tell = 5;
    for (const model::Rule* rule : broken) {
      const bool never_held = breaks[rule] >= enough_to_tell && breaks[rule] == checks[rule];
      // With a `when`, or after a refusal, being false every time is what a plain bug looks like.
      if (!never_held || rule->kind != model::RuleKind::state || rule->when) continue;
      cases_.at(rule)->objection = "it is false from the very start, so it misreads the app";
    }
  }

  const model::Model& model_;
  const Court& court_;
  TrialContext context_;
  std::map<const model::Rule*, Verdict*> cases_;
};

}  // namespace

void hear(std::vector<Verdict>& verdicts, const model::Model& model, const Court& court) {
  Hearing(verdicts, model, court).run();
}

}  // namespace rook::lawmaker
