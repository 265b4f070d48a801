#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "leaves.h"
#include "referee.h"
#include "rook/value/json.h"

// The part of Referee that checks the builtins within a sequence.
namespace rook::engine {
namespace {

using model::Builtin;
using StepKind = model::Step::Kind;

// These say something about this machine or about rook's limits, and nothing about the app.
bool is_rooks_own_trouble(http::Failure failure) {
  return failure == http::Failure::no_local_port || failure == http::Failure::too_large ||
         failure == http::Failure::closed_on_reuse || failure == http::Failure::unreachable;
}

bool is_server_error(const Exchange& exchange) {
  return exchange.outcome == Outcome::failed && !is_rooks_own_trouble(exchange.failure);
}

Break server_error(const Exchange& exchange) {
  const Value status = exchange.failure == http::Failure::none ? Value(exchange.status) : Value();
  return {.observed =
              Value::Map{{"request", exchange.method + " " + exchange.target},
                         {"response", Value::Map{{"status", status}, {"text", exchange.reply}}}},
          .explanation = exchange.describe()};
}

Break changed(std::vector<Difference> changes) {
  constexpr std::size_t most_shown = 4;
  Value::Map observed;
  std::vector<std::string> sentences;
  for (const Difference& change : changes) {
    if (model::lookup(observed, change.location) != nullptr) continue;
    observed.emplace_back(change.location, Value::Map{{"before", change.left.value_or(Value())},
                                                      {"after", change.right.value_or(Value())}});
    if (sentences.size() == most_shown) break;
    sentences.push_back(fmt::format("{} changed from {} to {}", change.location,
                                    show_leaf(change.left), show_leaf(change.right)));
  }
  return {.observed = std::move(observed),
          .explanation = fmt::format("{}", fmt::join(sentences, " and ")),
          .differences = std::move(changes)};
}

}  // namespace

std::vector<const model::Rule*> Referee::unbroken(Builtin builtin) const {
  std::vector<const model::Rule*> found;
  for (const model::Rule* rule : rules_.rules()) {
    if (rule->builtin == builtin && trace_.find_break(*rule) == nullptr) found.push_back(rule);
  }
  return found;
}

bool Referee::builtin_applies(const model::Rule& rule, const Moment& moment,
                              bool only_failed_calls) {
  if (rule.when) look_again();
  for (const SentCall& call : moment.calls) {
    if (!rule.covers(call.action->name)) continue;
    if (!rule.when) return true;
    // `when` is about the member that failed, such as one answered 503, not about its partner.
    if (only_failed_calls && call.outcome != Outcome::failed && moment.calls.size() > 1) continue;
    try {
      if (rule.when->test(step_scope(rule, call, moment.before))) return true;
    } catch (const Error& error) {
      record(rule, {.error = RuleError{&rule, error.what(), error.hint()}});
    }
  }
  return moment.calls.empty() && rule.covers_any_action() && !rule.when;
}

void Referee::check_replies(const Moment& moment) {
  const auto& exchanges = moment.record.exchanges;
  const auto failed = std::ranges::find_if(exchanges, is_server_error);
  for (const model::Rule* rule : unbroken(Builtin::no_server_error)) {
    if (exchanges.empty() || !builtin_applies(*rule, moment, failed != exchanges.end())) continue;
    const bool is_unknown = failed == exchanges.end() && moment.record.any(Outcome::failed);
    Judgement judgement{.checks = is_unknown ? 0U : 1U};
    if (failed != exchanges.end()) judgement.broken = server_error(*failed);
    record(*rule, std::move(judgement));
  }
}

void Referee::blame_reader(const Moment& moment, const Exchange& exchange) {
  if (exchange.outcome != Outcome::failed || exchange.failure != http::Failure::none) return;
  for (const model::Rule* rule : unbroken(Builtin::no_server_error)) {
    if (!rule->covers_any_action() || !builtin_applies(*rule, moment, false)) continue;
    Break broken = server_error(exchange);
    broken.explanation = "the reader's " + broken.explanation;
    record(*rule, {.broken = std::move(broken)});
  }
}

void Referee::blame_crash(const Moment& moment) {
  const Value crashed = Value::Map{{"crashed", true}};
  for (Break& broken : trace_.breaks) {
    const bool is_last = broken.step + 1 == trace_.steps.size();
    if (broken.rule->builtin != Builtin::no_server_error || !is_last) continue;
    broken.crashed = true;
    broken.observed = overlay(broken.observed, crashed);
    broken.explanation = "the app crashed: " + broken.explanation;
  }
  for (const model::Rule* rule : unbroken(Builtin::no_server_error)) {
    if (!builtin_applies(*rule, moment, false)) continue;
    record(*rule, {.broken = Break{.observed = crashed,
                                   .explanation = "the app crashed at the last step",
                                   .crashed = true}});
  }
}

void Referee::judge_changes(const model::Rule& rule, const Moment& moment, Judgement& judgement) {
  const bool is_due =
      rule.builtin == Builtin::durable
          ? moment.record.step.kind == StepKind::restart
          : rule.builtin == Builtin::refused_changes_nothing && moment.record.all(Outcome::refused);
  if (!is_due) return;
  const bool has_something_to_compare =
      std::ranges::any_of(world_.entities(), [&](const Entity& entity) {
        return entity.index < moment.before.entities.size() && entity.reader != nullptr &&
               is_compared(entity);
      });
  if (!has_something_to_compare || !builtin_applies(rule, moment, false)) return;
  ++judgement.checks;

  auto changes = changes_since(moment.before, world_);
  drop_unstable(changes, unstable_, *rule.builtin);
  if (changes.empty()) return;

  // While the app settles, the very change that is awaited must not be learned as drift.
  if (rule.settle_ms == 0) {
    const Snapshot first_reading = world_.snapshot();
    read_again();
    for (const Difference& drift : changes_since(first_reading, world_)) {
      unstable_.add_drifting(drift);
    }
    drop_unstable(changes, unstable_, *rule.builtin);
  }
  if (!changes.empty()) judgement.broken = changed(std::move(changes));
}

std::vector<const model::Rule*> Referee::serializable_rules(const Moment& moment) {
  auto rules = unbroken(Builtin::serializable);
  std::erase_if(rules,
                [&](const model::Rule* rule) { return !builtin_applies(*rule, moment, false); });
  return rules;
}

}  // namespace rook::engine
