#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "checks/checks.h"
#include "checks/effects.h"
#include "rook/evidence/proof.h"
#include "rook/evidence/replay.h"
#include "rook/repair/story.h"
#include "rook/support/text.h"

namespace rook::repair {
namespace {

using evidence::Counterexample;
using Result = Check::Result;

Check search_check(Result result, std::string summary, std::string evidence = {}) {
  return {Check::Kind::fresh_search, result, std::move(summary), std::move(evidence)};
}

// The approved ones, and the finding's own if the model no longer has it.
std::vector<const model::Rule*> rules_to_check(const model::Model& model, const model::Rule& own) {
  std::vector<const model::Rule*> rules;
  for (const model::Rule& rule : model.rules) {
    if (rule.status == model::RuleStatus::approved) rules.push_back(&rule);
  }
  const auto is_own = [&](const model::Rule* rule) { return tell_rule(*rule) == tell_rule(own); };
  if (std::ranges::none_of(rules, is_own)) rules.push_back(&own);
  return rules;
}

// Watched where the model has no such rule, since a patch that brings a 5xx is no fix.
const model::Rule& no_new_failure() {
  static const model::Rule rule{.id = "(no new server error)",
                                .text = "No request fails that could not fail before.",
                                .kind = model::RuleKind::builtin,
                                .scope = {"any"},
                                .builtin = model::Builtin::no_server_error};
  return rule;
}

bool was_accepted_in(const Counterexample& counterexample, const std::string& action) {
  return std::ranges::any_of(counterexample.steps, [&](const model::Step& step) {
    return std::ranges::any_of(
        step.calls, [&](const model::Call& call) { return call.ok && call.action == action; });
  });
}

std::ptrdiff_t count_accepted(const model::Sequence& steps) {
  std::ptrdiff_t count = 0;
  for (const model::Step& step : steps) {
    count += std::ranges::count(step.calls, true, &model::Call::ok);
  }
  return count;
}

class FreshSearch {
 public:
  FreshSearch(const Trial& trial, const Budget& budget)
      : trial_(trial),
        context_(trial.workshop.context),
        own_(trial.subject.counterexample),
        rules_(rules_to_check(context_.model(), own_.rule)),
        settings_{.seed = budget.seed,
                  .sequences = budget.sequences,
                  .seconds = budget.seconds,
                  .workers = budget.workers,
                  .starting_points = {own_.steps}} {
    const auto& all_rules = context_.model().rules;
    if (own_.rule.builtin != no_new_failure().builtin &&
        std::ranges::count(all_rules, no_new_failure().builtin, &model::Rule::builtin) == 0) {
      rules_.push_back(&no_new_failure());
    }
    for (const Counterexample& saved : trial.workshop.saved) {
      if (saved.steps != own_.steps) settings_.starting_points.push_back(saved.steps);
    }
    for (const model::Scenario& scenario : context_.model().scenarios) {
      settings_.starting_points.push_back(scenario.steps);
    }
  }

  // A rule that turns out to be open is dropped, and the others get the whole budget again.
  Check run(std::vector<std::string>& open_rules) {
    while (true) {
      const search::Result result = search_until_a_break();
      if (!broken_) return judge(result);
      const std::string id = broken_->rule.id;
      if (id == own_.rule.id) {
        return search_check(Result::failed, fmt::format("other steps still break {}", id),
                            tell_steps(*broken_));
      }
      trial_.workshop.on_working(fmt::format("Trying {} without the patch", id));
      const bool is_models = id != no_new_failure().id;
      if (!trial_.before.breaks(*broken_)) {
        if (!is_models)
          return search_check(Result::failed, "the patch makes a request fail",
                              tell_steps(*broken_));
        return search_check(Result::failed, fmt::format("the patch breaks {}", id),
                            tell_rule(broken_->rule) + tell_steps(*broken_));
      }
      if (is_models) open_rules.push_back(id);
      std::erase_if(rules_, [&](const model::Rule* rule) { return rule->id == id; });
    }
  }

 private:
  search::Result search_until_a_break() {
    broken_.reset();
    search::Hooks hooks;
    hooks.judge = [this](engine::Executor& executor, const search::Suspect& suspect) {
      evidence::Proof proof = evidence::prove(executor, suspect, [](std::size_t /*steps*/) {});
      broken_ = std::move(proof.counterexample);
      if (broken_) throw Interrupted{};  // The search takes it as its cue to return.
      return proof.ruling;
    };
    hooks.progress = [this](const search::Result& so_far) {
      trial_.workshop.on_working(fmt::format("Searching the patched app: {:.0f} s · {}",
                                             so_far.effort.seconds,
                                             counted(so_far.effort.sequences, "sequence")));
    };
    hooks.start_instance = [this](const auto& cancel) {
      return trial_.after.start_another(cancel);
    };
    search::Result result = trial_.workshop.waiting.time([&] {
      search::Result found = search::search(context_, trial_.after.app(), rules_, settings_, hooks);
      trial_.after.stop_app();
      return found;
    });
    throw_if_interrupted();
    return result;
  }

  Check judge(const search::Result& result) {
    if (auto trouble = find_trouble(result)) return *trouble;
    for (const search::ActionTally& tally : result.actions) {
      if (auto lost = find_lost_feature(tally, result)) return *lost;
    }
    std::vector<std::string> not_checked;
    std::size_t held = 0;
    for (const search::RuleTally& tally : result.rules) {
      if (tally.rule == &no_new_failure()) continue;
      if (auto doubt = find_doubt(tally)) return *doubt;
      if (tally.error || tally.checks == 0) {
        not_checked.push_back(tally.rule->id);
      } else {
        ++held;
      }
    }
    std::string summary = fmt::format("{} held in {}, with seed {}", counted(held, "rule"),
                                      counted(result.effort.sequences, "sequence"), settings_.seed);
    if (!not_checked.empty())
      summary += fmt::format("; not checked: {}", fmt::join(not_checked, ", "));
    return search_check(Result::passed, summary);
  }

  std::optional<Check> find_trouble(const search::Result& result) {
    if (const auto& crash = result.crash) {
      const std::string steps =
          tell_steps(evidence::describe_steps(*crash, SIZE_MAX, context_.secrets)) +
          crash->log_tail;
      return trial_.before.crashes(crash->sequence())
                 ? search_check(Result::could_not_run, "the app goes down, without the patch too",
                                steps)
                 : search_check(Result::failed, "the patched app goes down", steps);
    }
    if (result.failure) {
      return search_check(Result::could_not_run, result.failure->what(), result.failure->hint());
    }
    if (result.inconclusive * 2 > result.effort.sequences) {
      return search_check(Result::could_not_run, "most sequences were inconclusive",
                          result.inconclusive_example->what());
    }
    return std::nullopt;
  }

  // Refusing everything would satisfy most rules.
  std::optional<Check> find_lost_feature(const search::ActionTally& tally,
                                         const search::Result& result) {
    constexpr std::size_t enough_to_tell = 20;
    const std::string& name = tally.action->name;
    if (tally.accepted > 0 || tally.action->expect_refused) return std::nullopt;
    const bool is_own = was_accepted_in(own_, name);
    if (is_own && tally.sent() == 0) {
      if (refuses_another_own_action(result)) return std::nullopt;
      return search_check(Result::could_not_run,
                          fmt::format("the search never got to send '{}'", name),
                          "Give it more --sequences or --seconds.");
    }
    if (!is_own &&
        (tally.sent() < enough_to_tell || !trial_.before.effects_of(name).is_ever_accepted)) {
      return std::nullopt;
    }
    const engine::Exchange& example = *tally.example;
    const std::string said = to_valid_utf8(context_.secrets.redact(
        fmt::format("For example, {}: {}", example.describe(), example.reply)));
    return search_check(
        Result::failed,
        fmt::format("'{}' was sent {} and is never accepted any more", name,
                    counted(tally.sent(), "time")),
        shorten(said, 400) + "\nIf it must always be refused, say `expect: refused` in the model.");
  }

  // Then that one is the cause.
  bool refuses_another_own_action(const search::Result& result) const {
    return std::ranges::any_of(result.actions, [&](const search::ActionTally& tally) {
      return tally.accepted == 0 && tally.sent() > 0 && !tally.action->expect_refused &&
             was_accepted_in(own_, tally.action->name);
    });
  }

  std::optional<Check> find_doubt(const search::RuleTally& tally) {
    const model::Rule& rule = *tally.rule;
    const bool is_own = rule.id == own_.rule.id;
    if (tally.error && (is_own || !trial_.before.cannot_evaluate(rule))) {
      return search_check(Result::failed, fmt::format("{} can no longer be evaluated", rule.id),
                          to_valid_utf8(context_.secrets.redact(tally.error->message)));
    }
    if (const auto& seen = tally.unreproduced) {
      return search_check(
          Result::could_not_run, fmt::format("{} broke once, and no replay reproduced it", rule.id),
          tell_steps(evidence::describe_break(seen->trace, seen->broken, context_.secrets)));
    }
    if (!is_own || tally.checks > 0) return std::nullopt;
    const std::string summary = fmt::format("{} was never checked", rule.id);
    if (!rule.when) return search_check(Result::could_not_run, summary);
    // A fix may well make `when` false by refusing a step. To rename a status does so too.
    if (refuses_a_stored_request()) return std::nullopt;
    return search_check(
        Result::could_not_run, summary,
        fmt::format("Every stored step is accepted as before, yet `when: {}` is never true now.",
                    rule.when->source()));
  }

  bool refuses_a_stored_request() {
    const evidence::Replay replay = trial_.workshop.waiting.time([&] {
      return evidence::replay(context_, trial_.after.app(), own_,
                              {.times = 1, .searches_around = false});
    });
    trial_.after.stop_app();
    return count_accepted(replay.seen.steps) < count_accepted(own_.steps);
  }

  const Trial& trial_;
  engine::Context& context_;
  const Counterexample& own_;
  std::vector<const model::Rule*> rules_;
  search::Settings settings_;
  std::optional<Counterexample> broken_;
};

}  // namespace

Check check_fresh_search(const Trial& trial, const Budget& budget,
                         std::vector<std::string>& open_rules) {
  if (const auto step = find_emptied_step(trial)) {
    const std::string& action = trial.subject.counterexample.steps[*step].calls.front().action;
    return search_check(Result::failed,
                        fmt::format("step {}, '{}', is still accepted, but no longer does anything",
                                    *step + 1, action));
  }
  Check check = FreshSearch(trial, budget).run(open_rules);
  if (check.result != Result::passed) return check;
  if (const auto action = find_emptied_action(trial)) {
    return search_check(
        Result::failed,
        fmt::format("'{}' is still accepted, but no longer does anything", *action));
  }
  return check;
}

}  // namespace rook::repair
