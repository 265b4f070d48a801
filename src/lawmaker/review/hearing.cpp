#include "review/hearing.h"

#include <fmt/format.h>

#include <algorithm>

#include "review/exhibits.h"
#include "review/trial_context.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::lawmaker {
namespace {

constexpr double seconds_for_all = 6;
// A slow app is no reason to say that a rule never applies.
constexpr double seconds_for_the_unheard = 60;

struct Case {
  Verdict* verdict = nullptr;
  std::size_t sequences = 0;  // In which it was checked.
  std::size_t breaks = 0;
  model::Sequence shortest;  // Of those.
};

class Hearing {
 public:
  Hearing(std::vector<Verdict>& verdicts, const model::Model& model, const Court& court)
      : model_(model),
        court_(court),
        context_(model, court.target, court.secrets),
        executor_(context_, court.target) {
    for (Verdict& verdict : verdicts) {
      const model::Rule* rule = model.find_rule(verdict.proposal.rule.id);
      // A trial has no restarts; they are slow, and `durable` is never approved unasked.
      if (verdict.passed() && rule->builtin != model::Builtin::durable) cases_[rule] = {&verdict};
    }
  }

  void run() {
    if (cases_.empty()) return;
    const std::vector<model::Sequence> exhibits = gather_exhibits(context_, court_);
    executor_.try_second_connection();
    const auto started = Clock::now();
    for (const model::Sequence& steps : exhibits) {
      const double seconds = seconds_since(started);
      const auto rules = open_rules(seconds > seconds_for_all);
      if (rules.empty() || seconds > seconds_for_the_unheard) break;
      court_.still_working();
      take_in(executor_.run(steps, engine::RuleSet(model_, rules)));
    }
    for (auto& [rule, heard] : cases_) {
      if (heard.verdict->passed()) heard.verdict->objection = objection_to(*rule, heard);
      if (heard.verdict->passed() && needs_a_scenario(*rule, heard)) add_way_there(*rule, heard);
    }
  }

 private:
  std::vector<const model::Rule*> open_rules(bool only_unheard) const {
    std::vector<const model::Rule*> rules;
    for (const auto& [rule, heard] : cases_) {
      // All that is asked of a builtin is that it applies, and `serializable` is slow.
      const bool is_done = heard.sequences > 0 && (only_unheard || rule->builtin);
      if (heard.verdict->passed() && !is_done) rules.push_back(rule);
    }
    return rules;
  }

  void take_in(const engine::Trace& trace) {
    ++sequences_;
    for (const engine::RuleError& error : trace.rule_errors) {
      const std::string message = court_.secrets.redact(context_.secrets.redact(error.message));
      cases_.at(error.rule).verdict->objection = "it can't be evaluated: " + shorten(message, 200);
    }
    for (const auto& [rule, checks] : trace.checks) {
      Case& heard = cases_.at(rule);
      heard.verdict->checks += checks;
      if (heard.sequences++ == 0 || trace.steps.size() < heard.shortest.size()) {
        heard.shortest = trace.sequence();
      }
      if (trace.find_break(*rule) == nullptr) continue;
      ++heard.breaks;
      heard.verdict->broke = true;
    }
  }

  static std::string objection_to(const model::Rule& rule, const Case& heard) {
    if (heard.sequences == 0) {
      return fmt::format("it never applies: {} in the trial",
                         rule.when ? "its `when` was never true" : "its scope never occurred");
    }
    constexpr std::size_t enough_to_tell = 5;
    const bool never_held = heard.breaks >= enough_to_tell && heard.breaks == heard.verdict->checks;
    // With a `when`, or for a refusal, being false every time is what a plain bug looks like.
    if (never_held && rule.kind == model::RuleKind::state && !rule.when) {
      return "it is false from the very start, so it misreads the app";
    }
    return {};
  }

  bool needs_a_scenario(const model::Rule& rule, const Case& heard) const {
    // The sequences that were heard are the most varied ones, so a search meets it less often.
    constexpr std::size_t one_in = 3;
    constexpr std::size_t few = 3;
    // Its own actions were favoured in the trial, and will not be in the search.
    if (!heard.verdict->proposal.actions.empty()) return true;
    // These need a group or a refusal, and were heard only once.
    if (rule.builtin) return rule.builtin != model::Builtin::no_server_error;
    return heard.sequences <= std::max(few, sequences_ / one_in);
  }

  // A short search that never got there would end as one that proves nothing.
  void add_way_there(const model::Rule& rule, const Case& heard) {
    const engine::RuleSet only(model_, {&rule});
    Proposal& proposal = heard.verdict->proposal;
    for (const model::Scenario& way : ways_) {
      if (!can_stand_alone(way.steps, proposal)) continue;
      if (executor_.run(way.steps, only).checks.contains(&rule))
        return proposal.scenarios.push_back(way);
    }
    model::Sequence steps = heard.shortest;
    for (std::size_t at = steps.size(); at-- > 0;) {
      if (at >= steps.size()) continue;
      model::Sequence fewer = steps;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
      const engine::Trace trace = executor_.run(fewer, only);
      if (trace.checks.contains(&rule) && !trace.steps.empty()) steps = trace.sequence();
    }
    if (!can_stand_alone(steps, proposal)) return;
    ways_.push_back({"reach " + rule.id, std::move(steps)});
    proposal.scenarios.push_back(ways_.back());
  }

  // Another proposal's action is not saved unless that one is approved too.
  bool can_stand_alone(const model::Sequence& steps, const Proposal& proposal) const {
    const auto is_at_hand = [&](const model::Call& call) {
      return court_.material.model.find_action(call.action) != nullptr ||
             std::ranges::count(proposal.actions, call.action, &model::DraftAction::name) > 0;
    };
    return std::ranges::all_of(steps, [&](const model::Step& step) {
      return std::ranges::all_of(step.calls, is_at_hand);
    });
  }

  const model::Model& model_;
  const Court& court_;
  TrialContext context_;
  engine::Executor executor_;
  std::map<const model::Rule*, Case> cases_;
  std::vector<model::Scenario> ways_;  // One may lead to several rules.
  std::size_t sequences_ = 0;
};

}  // namespace

void hear(std::vector<Verdict>& verdicts, const model::Model& model, const Court& court) {
  Hearing(verdicts, model, court).run();
}

}  // namespace rook::lawmaker
