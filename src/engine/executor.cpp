#include "rook/engine/executor.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution.h"
#include "leaves.h"
#include "rook/engine/same_call.h"
#include "rook/support/text.h"
#include "script.h"
#include "serial_oracle.h"

namespace rook::engine {
namespace {

using model::Builtin;
using std::chrono::milliseconds;

bool is_used(const model::Model& model, const model::Role& role) {
  const auto acts_or_is_required = [&](const model::Action& action) {
    return std::ranges::count(action.roles, role.name) > 0 ||
           std::ranges::count(action.requirements, role.name, &model::Requirement::type) > 0;
  };
  const auto reads = [&](const model::Reader& reader) {
    return std::ranges::count(reader.requests, std::optional(role.name),
                              &model::ReaderRequest::role) > 0;
  };
  return std::ranges::any_of(model.actions, acts_or_is_required) ||
         std::ranges::any_of(model.readers, reads);
}

bool same_calls(const model::Sequence& left, const model::Sequence& right) {
  // Entities may be named differently from one run to the next.
  const auto is_alike = [](const model::Call& one, const model::Call& other) {
    return same_call(one, other, Ignoring::refs);
  };
  return std::ranges::equal(left, right, [&](const model::Step& one, const model::Step& other) {
    return one.kind == other.kind && std::ranges::equal(one.calls, other.calls, is_alike);
  });
}

}  // namespace

Executor::Executor(Context& context, Target& target)
    : context_(context), target_(target), transport_(target.instance().connect()) {}

void Executor::get_ready(const RunOptions& options) {
  if (options.alone && target_.instance().has_exited()) target_.set_health(app::Health::dead);
  if (options.alone && target_.health() != app::Health::up) target_.revive();
  if (epoch_ == target_.epoch()) return;
  epoch_ = target_.epoch();
  transport_->reconnect(target_.keeps_connections());
}

Trace Executor::run(StepSource& source, const RuleSet& rules, const RunOptions& options) {
  return run_with_care(source, rules, options, nullptr);
}

Trace Executor::run(const model::Sequence& sequence, const RuleSet& rules,
                    const RunOptions& options) {
  Script script(sequence);
  return run_with_care(script, rules, options, &sequence);
}

Trace Executor::run_with_care(StepSource& source, const RuleSet& rules, const RunOptions& options,
                              const model::Sequence* known_steps) {
  get_ready(options);
  Trace trace = run_once(source, rules, options, known_steps);
  const auto stopped_by = [&](Stop::Cause cause) {
    return trace.stop && trace.stop->cause == cause;
  };
  if (!stopped_by(Stop::Cause::dropped_connection) && !stopped_by(Stop::Cause::actor_replaced)) {
    return trace;
  }
  const model::Sequence steps = known_steps != nullptr ? *known_steps : trace.sequence();
  Script script(steps);
  if (stopped_by(Stop::Cause::actor_replaced)) {
    // A new token has the best chance of lasting through the steps.
    target_.forget_shared_sessions();
    return run_once(script, rules, options, &steps);
  }
  // Either the app closed an idle connection or this request made it hang up. Running the steps
  // anew, each on a new connection, tells which, without sending any request twice.
  transport_->reconnect(false);
  trace = run_once(script, rules, options, &steps);
  epoch_ = -1;
  if (!trace.stop) target_.note_dropped_connection();
  return trace;
}

Trace Executor::run_once(StepSource& source, const RuleSet& rules, const RunOptions& options,
                         const model::Sequence* known_steps) {
  const RuleSet only_compare = RuleSet::comparing_only(context_.model());
  const auto serial_runner = [&](bool replay) -> SerialOracle::Runner {
    return [&, replay](const model::Sequence& steps, SerialPlan plan) {
      plan.pause_between += rules.time_to_serialise();
      plan.pause_after += rules.time_to_serialise();
      Script script(steps);
      const RunOptions serial_options{.replay = replay, .alone = false};
      Execution execution(context_, target_, *transport_, only_compare, serial_options, &plan);
      execution.run(script);
      auto& groups = execution.groups();
      const bool reached = !groups.empty() && groups.back().step == plan.step;
      return reached ? std::optional(std::move(groups.back())) : std::nullopt;
    };
  };

  std::optional<SerialOracle> ahead;
  if (known_steps != nullptr && rules.has(Builtin::serializable) && !known_steps->empty() &&
      known_steps->back().kind == model::Step::Kind::parallel) {
    // Runs are compared by their entities' names, so these name them as the group's own run will.
    ahead.emplace(context_.unstable, serial_runner(options.replay), *known_steps).run_ahead();
    get_ready(options);
  }

  Execution execution(context_, target_, *transport_, rules, options);
  Trace trace = execution.run(source);
  for (const GroupOutcome& group : execution.groups()) {
    const model::Sequence steps = trace.sequence(group.step);
    SerialOracle after(execution.unstable(), serial_runner(true), steps);
    SerialOracle& oracle = ahead && same_calls(steps, *known_steps) ? *ahead : after;
    for (const model::Rule* rule : group.rules) {
      if (trace.find_break(*rule) != nullptr || trace.health != app::Health::up) continue;
      auto judgement = oracle.judge(group, trace.steps[group.step]);
      if (judgement.checked) ++trace.checks[rule];
      if (!judgement.broken) continue;
      judgement.broken->rule = rule;
      trace.breaks.push_back(std::move(*judgement.broken));
    }
  }
  if (!options.alone) trace.unsettled_fields = execution.unstable().list_for(Builtin::serializable);
  return trace;
}

bool Executor::is_broken_already(const RuleSet& state_rules) {
  const RunOptions options;
  get_ready(options);
  return !Execution(context_, target_, *transport_, state_rules, options)
              .look_only()
              .breaks.empty();
}

void Executor::try_set_ups() {
  const model::Model& model = context_.model();
  std::vector<model::ActorId> actors;
  for (const auto& role : model.roles) {
    if (is_used(model, role)) actors.push_back({&role, 0});
  }
  const RuleSet no_rules(model, {});
  const RunOptions options;
  get_ready(options);
  Trace trace = Execution(context_, target_, *transport_, no_rules, options).set_up_only(actors);
  if (trace.stop && trace.stop->cause == Stop::Cause::dropped_connection) {
    target_.stop_keeping_connections();
    get_ready(options);
    trace = Execution(context_, target_, *transport_, no_rules, options).set_up_only(actors);
  }
  if (trace.stop) throw describe_stop(trace, context_.secrets);
}

void Executor::try_second_connection() {
  constexpr milliseconds patience(400);
  get_ready({});
  const std::string path = context_.ready_path();
  const auto& endpoint = target_.instance().endpoint();
  const http::Request request{.method = "GET", .target = endpoint.path_prefix + path};
  const auto answers = [&](http::Transport& transport) {
    ++context_.requests;
    return transport.send(request, patience).failure != http::Failure::timed_out;
  };
  if (answers(*transport_) && !answers(*target_.instance().connect())) {
    target_.stop_keeping_connections();
    get_ready({});
  }
}

bool Executor::explained_by_drift(const model::Sequence& sequence, const Break& broken,
                                  std::chrono::microseconds patience, const RunOptions& options) {
  if (broken.differences.empty()) return false;
  const Builtin builtin = *broken.rule->builtin;
  const auto is_explained = [&] {
    auto remaining = broken.differences;
    drop_unstable(remaining, context_.unstable, builtin);
    return remaining.empty();
  };
  if (is_explained()) return true;

  // A group is not blamed for a change but for how it ended, so what follows it is watched too.
  const auto end = sequence.begin() + static_cast<std::ptrdiff_t>(broken.step);
  std::vector<model::Sequence> controls{{sequence.begin(), end}};
  if (builtin == Builtin::serializable) controls.emplace_back(sequence.begin(), end + 1);

  const RuleSet no_rules(context_.model(), {});
  for (const model::Sequence& steps : controls) {
    get_ready(options);
    Script script(steps);
    Execution control(context_, target_, *transport_, no_rules, options);
    if (control.run(script).stop) continue;
    control.watch(*end, milliseconds(broken.rule->settle_ms), patience, is_explained);
  }
  return is_explained();
}

Error describe_stop(const Trace& trace, const Secrets& secrets) {
  constexpr std::size_t longest_reply = 200;
  const Stop& stop = *trace.stop;
  std::string hint = secrets.redact(stop.hint);
  if (!stop.reply.empty()) {
    const std::string reply = shorten(to_valid_utf8(secrets.redact(stop.reply)), longest_reply);
    hint = fmt::format("The app said: {}\n{}", reply, hint);
  }
  if (trace.health != app::Health::up) {
    hint = trace.health == app::Health::dead ? "The app is down." : "The app no longer answers.";
    if (!trace.log_tail.empty()) hint += "\n" + trace.log_tail;
  }
  return Error(secrets.redact(stop.message), hint);
}

}  // namespace rook::engine
