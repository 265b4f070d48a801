#include "running/coordinator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "rook/support/log.h"
#include "rook/value/json.h"

namespace rook::search {
namespace {

using engine::Outcome;
using Cause = engine::Stop::Cause;
using std::chrono::milliseconds;

constexpr milliseconds progress_period(50);
constexpr milliseconds time_to_finish(2000);

// "7: buy(customer1 product1 2)=201 | refund(customer1 order1 5)=409"
std::string describe_sequence(std::size_t index, const engine::Trace& trace) {
  std::vector<std::string> steps;
  for (const model::Step& step : trace.sequence()) {
    std::vector<std::string> calls;
    for (const model::Call& call : step.calls) {
      std::string details = call.actor.value_or("anonymous");
      for (const auto& [name, entity] : call.refs) {
        details += " " + entity;
      }
      for (const auto& [name, value] : call.params) {
        details += " " + to_json(value);
      }
      calls.push_back(fmt::format("{}({})={}", call.action, details, call.status.value_or(0)));
    }
    if (step.is_fault())
      calls.emplace_back(step.kind == model::Step::Kind::retry ? "retry" : "restart");
    steps.push_back(fmt::format("{}", fmt::join(calls, " & ")));
  }
  return fmt::format("{}: {}", index, fmt::join(steps, " | "));
}

// It goes on being checked for a while, since it may yet break where it can be evaluated.
bool is_past_help(const RuleTally& tally, bool was_evaluated) {
  constexpr std::size_t if_never_evaluated = 30;
  constexpr std::size_t at_most = 1000;
  return tally.sequences_with_error >= (was_evaluated ? at_most : if_never_evaluated);
}

}  // namespace

int default_workers() {
  return std::clamp(2 * usable_cores(), 8, 32);
}

Result search(engine::Context& context, engine::Target& target,
              const std::vector<const model::Rule*>& rules, const Settings& settings,
              const Hooks& hooks) {
  return Coordinator(context, target, rules, settings, hooks).run();
}

Coordinator::Coordinator(engine::Context& context, engine::Target& target,
                         const std::vector<const model::Rule*>& rules, const Settings& settings,
                         const Hooks& hooks)
    : context_(context),
      settings_(settings),
      hooks_(hooks),
      planner_(context.model(), rules, settings, target.instance().can_restart()),
      pool_(context, target, settings.guidance, settings.workers),
      scaler_(pool_, settings.workers, hooks),
      requests_before_(context.requests) {
  for (const model::Action& action : context.model().actions) {
    result_.actions.push_back({.action = &action});
  }
  for (const model::Rule* rule : rules) {
    result_.rules.push_back({.rule = rule});
  }
  update_live_rules();

  const model::App& app = context.model().app;
  const bool resets =
      app.reset_request || (app.reset_by_restart && target.instance().can_restart());
  if (resets || !live_rules_->state_readers().empty()) pool_.set_isolation(Isolation::own_instance);
}

Result Coordinator::run() {
  try {
    search_until_done();
  } catch (const Error& error) {
    result_.failure = error;
  } catch (const Interrupted&) {
    result_.interrupted = true;
  }
  measure_effort();
  return std::move(result_);
}

void Coordinator::search_until_done() {
  {
    Pool::Pause pause(pool_);
    pause.executor().try_set_ups();
    pause.executor().try_second_connection();
  }
  auto reported_at = Clock::now();
  const auto budget = static_cast<std::size_t>(settings_.sequences);
  while (taken_ < budget && !live_rules_->rules().empty()) {
    throw_if_interrupted();
    measure_effort();
    if (result_.effort.seconds >= settings_.seconds) break;
    if (Clock::now() - reported_at >= progress_period) {
      reported_at = Clock::now();
      hooks_.progress(result_);
      scaler_.tick(result_.effort.seconds);
    }
    submit_plans();
    if (auto finished = pool_.take(taken_, progress_period)) {
      ++taken_;
      take_in(std::move(*finished));
      stop_if_hopeless();
    }
  }
  if (live_rules_->rules().empty()) return;
  for (Finished& finished : pool_.drain(time_to_finish)) {
    take_in(std::move(finished));
  }
}

void Coordinator::submit_plans() {
  constexpr std::size_t restarts_always_allowed = 10;
  constexpr double most_time_in_restarts = 0.25;
  const auto budget = static_cast<std::size_t>(settings_.sequences);
  while (submitted_ < budget && submitted_ < taken_ + Planner::lookahead(taken_)) {
    Plan plan = planner_.plan(submitted_++);
    // Nothing is learned from a restart or after it, so leaving one out changes no other sequence.
    if (plan.restarts() && ++restarts_ > restarts_always_allowed &&
        restart_seconds_ > most_time_in_restarts * result_.effort.seconds) {
      const auto is_restart = [](const Slot& slot) {
        return slot.step.kind == model::Step::Kind::restart;
      };
      plan.slots.erase(std::ranges::find_if(plan.slots, is_restart), plan.slots.end());
    }
    pool_.submit(std::move(plan));
  }
}

void Coordinator::take_in(Finished finished) {
  if (finished.thrown) std::rethrow_exception(finished.thrown);
  if (finished.plan.restarts()) {
    restart_seconds_ += std::chrono::duration<double>(finished.trace.duration).count();
  }
  if (finished.trace.health != app::Health::up) {
    look_into_outage(finished);
  } else {
    repeat_alone_if_doubtful(finished);
  }

  const engine::Trace& trace = finished.trace;
  if (is_debugging()) log_debug(describe_sequence(finished.plan.index, trace));
  count(trace);
  look_into_breaks(finished);
  look_into_rule_errors(finished);
  look_into_unstable_fields(trace);
  if (trace.stop && trace.stop->cause == Cause::model_error) {
    throw engine::describe_stop(trace, context_.secrets);
  }
  planner_.learn(finished.plan.index, trace, finished.lessons);

  recent_.push_back(trace.sequence());
  if (std::ssize(recent_) > settings_.workers + 8) recent_.pop_front();
}

void Coordinator::count(const engine::Trace& trace) {
  const bool was_cancelled = trace.stop && trace.stop->cause == Cause::cancelled;
  if (!was_cancelled) ++result_.effort.sequences;
  if (trace.verdict() == engine::Verdict::inconclusive && !was_cancelled) {
    // A later example is more likely to be typical than the very first.
    if (std::has_single_bit(++result_.inconclusive)) {
      result_.inconclusive_example = engine::describe_stop(trace, context_.secrets);
    }
  }
  for (const auto& [rule, checks] : trace.checks) {
    tally(*rule).checks += checks;
    if (std::ranges::count(trace.rule_errors, rule, &engine::RuleError::rule) == 0)
      evaluated_.insert(rule);
  }
  const model::Model& model = context_.model();
  for (const engine::StepRecord& record : trace.steps) {
    const auto& calls = record.step.calls;
    result_.steps += std::max<std::size_t>(1, calls.size());
    for (std::size_t member = 0; member < calls.size(); ++member) {
      const auto place = model.find_action(calls[member].action) - model.actions.data();
      ActionTally& action = result_.actions[static_cast<std::size_t>(place)];
      const engine::Exchange& exchange = record.exchanges[member];
      if (exchange.outcome == Outcome::accepted) ++action.accepted;
      if (exchange.outcome == Outcome::refused) ++action.refused;
      if (exchange.outcome == Outcome::failed) ++action.failed;
      if (exchange.outcome != Outcome::accepted && !action.example) action.example = exchange;
    }
  }
}

void Coordinator::stop_if_hopeless() const {
  constexpr int most_crashes = 25;
  constexpr int most_hangs = 2;
  constexpr std::size_t enough_to_tell = 200;
  if (crashes_ >= most_crashes && !crash_is_proven_) {
    throw Error(fmt::format("the search stopped after the app crashed {} times", crashes_));
  }
  if (hangs_ >= most_hangs) {
    throw Error(fmt::format("the search stopped after the app hung {} times", hangs_));
  }
  const std::size_t sequences = result_.effort.sequences;
  if (sequences >= enough_to_tell && result_.inconclusive * 10 >= sequences * 9) {
    throw Error("the search stopped early, because hardly any sequence ran to its end");
  }
}

void Coordinator::measure_effort() {
  result_.effort.seconds = seconds_since(started_) - spent_on_proofs_.seconds;
  result_.effort.requests = context_.requests - requests_before_ - spent_on_proofs_.requests;
  result_.instances = pool_.instances();
}

RuleTally& Coordinator::tally(const model::Rule& rule) {
  return *std::ranges::find(result_.rules, &rule, &RuleTally::rule);
}

void Coordinator::update_live_rules() {
  std::vector<const model::Rule*> live;
  for (const RuleTally& tally : result_.rules) {
    if (!tally.broken && !is_past_help(tally, evaluated_.contains(tally.rule)))
      live.push_back(tally.rule);
  }
  if (live_rules_ && live == live_rules_->rules()) return;
  live_rules_ = std::make_shared<const engine::RuleSet>(context_.model(), std::move(live));
  pool_.set_rules(live_rules_);
}

bool Coordinator::is_live(const model::Rule& rule) const {
  return std::ranges::count(live_rules_->rules(), &rule) > 0;
}

}  // namespace rook::search
