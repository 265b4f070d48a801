#include "execution.h"

#include <fmt/format.h>

#include <algorithm>

#include "leaves.h"

namespace rook::engine {
namespace {

using StepKind = model::Step::Kind;
using std::chrono::milliseconds;

// How long an app that let a request time out gets to show that it is alive at all.
constexpr milliseconds longest_probe(3000);

void stop_unless_answered(const StepRecord& record) {
  for (const Exchange& exchange : record.exchanges) {
    if (exchange.failure == http::Failure::none) continue;
    throw Stopped{
        {.cause = Stop::Cause::no_reply, .message = exchange.describe(), .hint = exchange.advice()},
        exchange};
  }
}

}  // namespace

Execution::Execution(Context& context, Target& target, http::Transport& transport,
                     const RuleSet& rules, const RunOptions& options, const SerialPlan* serial)
    : context_(context),
      target_(target),
      transport_(transport),
      rules_(rules),
      options_(options),
      serial_(serial),
      own_unstable_(context.unstable),
      world_(context.model()),
      messenger_(context, target, transport, world_),
      readings_(context.model(), messenger_, world_, rules.state_readers()),
      referee_(context.model(), unstable(), rules, messenger_.scope(), world_, readings_, trace_) {}

Trace Execution::run(StepSource& source) {
  try {
    reset_app();
    started_ = Clock::now();
    run_steps(source);
    if (options_.linger.count() > 0) sleep_for(options_.linger);
    if (options_.alone) notice_if_down(std::nullopt);
  } catch (const Stopped& stopped) {
    stop(stopped);
  }
  trace_.duration = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - started_);
  return std::move(trace_);
}

Trace Execution::set_up_only(const std::vector<model::ActorId>& actors) {
  try {
    reset_app();
    for (const auto& actor : actors) {
      messenger_.actor(actor);
    }
  } catch (const Stopped& stopped) {
    stop(stopped);
  }
  return std::move(trace_);
}

Trace Execution::look_only() {
  try {
    readings_.read_all();
    referee_.check_readings({StepRecord{}, sent_, before_});
  } catch (const Stopped& stopped) {
    stop(stopped);
  }
  return std::move(trace_);
}

void Execution::let_the_past_settle(const model::Step& step) {
  int wait_ms = 0;
  for (const model::Rule* rule : rules_.rules()) {
    const auto is_covered = [&](const model::Call& call) { return rule->covers(call.action); };
    const bool is_due = step.is_fault() || std::ranges::any_of(step.calls, is_covered);
    if (is_due && rule->builtin != model::Builtin::serializable && compares_with_past(*rule))
      wait_ms = std::max(wait_ms, rule->settle_ms);
  }
  if (wait_ms == 0 || trace_.steps.empty()) return;
  sleep_for(milliseconds(wait_ms));
  readings_.read_all();
}

void Execution::reset_app() {
  const model::App& app = context_.model().app;
  if (app.reset_by_restart && target_.instance().can_restart()) {
    target_.restart(true);
    transport_.reconnect(target_.keeps_connections());
  }
  if (!app.reset_request) return;

  Outgoing outgoing =
      messenger_.prepare(*app.reset_request, nullptr, expr::Scope(&messenger_.scope()));
  const Reply reply = messenger_.send(outgoing);
  target_.forget_shared_sessions();
  if (reply.answered() && reply.response.status < 400) return;
  const Exchange exchange = summarise(outgoing, reply);
  throw Stopped{{.cause = Stop::Cause::set_up_failed,
                 .message = "the reset failed: " + exchange.describe(),
                 .hint = "Check `app.reset`; it is sent without any actor's headers."},
                exchange};
}

void Execution::run_steps(StepSource& source) {
  for (std::size_t position = 0; !referee_.all_broken(); ++position) {
    throw_if_interrupted();
    if (options_.cancelled != nullptr && *options_.cancelled) {
      throw Stopped{{.cause = Stop::Cause::cancelled}};
    }
    auto step = source.next(*this);
    if (!step) return;
    StepRecord record{.step = std::move(*step), .position = position};
    if (!keep_runnable(record)) continue;

    const std::size_t steps_before = trace_.steps.size();
    try {
      run_step(std::move(record), source);
    } catch (const Stopped& stopped) {
      if (trace_.steps.size() == steps_before) throw;
      if (stopped.stop.cause == Stop::Cause::reading_failed && stopped.exchange) {
        referee_.blame_reader(moment(), *stopped.exchange);
      }
      finish_step(source);
      throw;
    }
    finish_step(source);
  }
}

void Execution::finish_step(StepSource& source) {
  const StepRecord& record = trace_.steps.back();
  source.observe(record, world_);
  if (!options_.keeps_sights) return;

  Sight sight{.entities = {world_.entities().begin(), world_.entities().end()},
              .state = world_.state()};
  for (std::size_t member = 0; member < record.exchanges.size(); ++member) {
    const bool was_answered = record.exchanges[member].failure == http::Failure::none;
    sight.responses.push_back(was_answered ? sent_[member].response : Value());
  }
  trace_.sights.push_back(std::move(sight));
}

void Execution::run_step(StepRecord record, StepSource& source) {
  std::vector<SentCall> calls;
  for (model::Call& call : record.step.calls) {
    calls.push_back(bind(call));
  }
  if (rules_.looks_back() && !readings_.are_current()) readings_.read_all();

  if (options_.settles_the_past) let_the_past_settle(record.step);

  const Snapshot before = world_.snapshot();
  if (record.step.kind == StepKind::restart) {
    repeatable_.reset();
    target_.restart(false);
    transport_.reconnect(target_.keeps_connections());
  } else if (record.step.kind == StepKind::retry) {
    send_again(record);
  } else {
    send_calls(record, std::move(calls));
  }
  before_ = before;
  trace_.steps.push_back(std::move(record));
  const StepRecord& done = trace_.steps.back();
  if (!done.step.is_fault()) referee_.add_to_history(done, sent_);

  referee_.check_replies(moment());
  stop_unless_answered(done);
  if (referee_.all_broken()) return;
  const std::size_t breaks_before = trace_.breaks.size();
  readings_.read_all([&](const Entity& entity) { return source.wants_reading(entity, done); });
  referee_.check_readings(moment());
  if (messenger_.replaced_actor() != nullptr) {
    set_aside_breaks(*messenger_.replaced_actor(), breaks_before);
  } else if (done.step.kind == StepKind::parallel) {
    keep_group_outcome();
  }
}

// The new user owns nothing of the old one's, which would look like lost data to most rules.
void Execution::set_aside_breaks(const Entity& replaced, std::size_t breaks_before) {
  if (trace_.breaks.size() == breaks_before) return;
  trace_.breaks.resize(breaks_before);
  throw Stopped{{.cause = Stop::Cause::actor_replaced,
                 .message = fmt::format("{} was answered 401, and signed up as someone else in "
                                        "the middle of the steps",
                                        replaced.name),
                 .hint = "Let the role log in to one fixed account, or take `shared` away."}};
}

void Execution::keep_group_outcome() {
  GroupOutcome outcome{.step = trace_.steps.size() - 1, .before = before_};
  outcome.age = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - started_);
  if (serial_ == nullptr) {
    outcome.rules = referee_.serializable_rules(moment());
    if (outcome.rules.empty()) return;
    if (rules_.time_to_serialise().count() > 0) {
      sleep_for(rules_.time_to_serialise());
      readings_.read_all();
    }
  }
  for (std::size_t index = 0; index < outcome.step; ++index) {
    for (const Exchange& exchange : trace_.steps[index].exchanges) {
      outcome.accepted_before.push_back(exchange.outcome == Outcome::accepted);
    }
  }
  outcome.entities.assign(world_.entities().begin(), world_.entities().end());
  for (const SentCall& call : sent_) {
    outcome.accepted.push_back(call.outcome == Outcome::accepted);
    outcome.captured.emplace_back();
    for (const auto& [type, entity] : call.captured) {
      outcome.captured.back().push_back(entity->index);
    }
  }
  groups_.push_back(std::move(outcome));
}

void Execution::stop(const Stopped& stopped) {
  trace_.stop = stopped.stop;
  if (!stopped.exchange) return;
  const Exchange& exchange = *stopped.exchange;
  if (!exchange.reply.empty()) trace_.stop->reply = exchange.reply;
  if (exchange.failure == http::Failure::none) return;

  notice_if_down(exchange.failure);
  if (trace_.health == app::Health::up && exchange.failure == http::Failure::closed_on_reuse) {
    trace_.stop->cause = Stop::Cause::dropped_connection;
  }
}

void Execution::notice_if_down(std::optional<http::Failure> failure) {
  app::Instance& instance = target_.instance();
  if (failure == http::Failure::no_local_port || failure == http::Failure::too_large) return;
  if (failure) {
    // The probe must not wait behind this sequence's own connections.
    transport_.reconnect(target_.keeps_connections());
    trace_.health = instance.probe(longest_probe);
  } else if (instance.has_exited()) {
    trace_.health = app::Health::dead;
    trace_.stop = {.cause = Stop::Cause::no_reply, .message = "the app ended"};
  }
  if (trace_.health == app::Health::up) return;

  target_.set_health(trace_.health);
  trace_.log_tail = instance.log_tail();
  if (trace_.health == app::Health::dead && !trace_.steps.empty()) referee_.blame_crash(moment());
}

void Execution::watch(const model::Step& withheld, milliseconds settle,
                      std::chrono::microseconds patience, const std::function<bool()>& is_enough) {
  // Enough for a list that comes back in a random order to show it.
  constexpr int fewest_readings = 12;
  try {
    for (const model::Call& call : withheld.calls) {
      if (call.actor) resolve(*call.actor);
      for (const auto& [name, entity] : call.refs) {
        resolve(entity);
      }
    }
    // What the steps set going is their work, and no drift.
    sleep_for(settle);
    if (settle.count() > 0 || !readings_.are_current()) readings_.read_all();
    const auto deadline = Clock::now() + patience;
    bool is_last = false;
    for (int reading = 1; !is_last && !is_enough(); ++reading) {
      if (reading > fewest_readings)
        sleep_for(milliseconds(std::min(reading - fewest_readings, 50)));
      is_last = reading >= fewest_readings && Clock::now() >= deadline;
      const Snapshot earlier = world_.snapshot();
      readings_.read_all();
      for (const Difference& drift : changes_since(earlier, world_)) {
        context_.unstable.add_drifting(drift);
      }
    }
  } catch (const Stopped&) {
    // A failed reading only ends the watch: it has shown nothing about any field.
    return;
  }
}

}  // namespace rook::engine
