#include "referee.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/interrupt.h"

namespace rook::engine {
namespace {

using std::chrono::milliseconds;

Value names_of(const model::Named<std::string>& entities) {
  return Value::Map(entities.begin(), entities.end());
}

// The values that the rule mentions, which are what a reader needs to see why it is false.
Value observe(const model::Rule& rule, const expr::Scope& scope) {
  Value::Map observed;
  for (const auto& reference : rule.references()) {
    const std::string& name = reference.path[0];
    const Value* value = scope.find(name);
    if (value != nullptr && model::lookup(observed, name) == nullptr) {
      observed.emplace_back(name, *value);
    }
  }
  return observed;
}

void add_missing_body(const model::Rule& rule, const SentCall& call, RuleError& error) {
  const bool uses_body = std::ranges::any_of(rule.references(), [](const auto& reference) {
    const auto& path = reference.path;
    return path.size() > 1 && path[0] == "response" && path[1] == "body";
  });
  const std::string cause = uses_body ? explain_missing_body(call.response) : "";
  if (cause.empty()) return;
  const model::Request& request = call.action->request;
  error.message += fmt::format("; {} {} {}", request.method, request.target.source(), cause);
}

}  // namespace

void Referee::add_to_history(const StepRecord& record, const std::vector<SentCall>& calls) {
  if (!rules_.uses_history()) return;
  const bool in_group = record.step.kind == model::Step::Kind::parallel;
  for (std::size_t member = 0; member < calls.size(); ++member) {
    const model::Call& call = record.step.calls[member];
    history_.emplace_back(Value::Map{
        {"action", call.action},
        {"actor", call.actor ? Value(*call.actor) : Value()},
        {"params", calls[member].params},
        {"refs", names_of(call.refs)},
        {"captures", names_of(call.captures)},
        {"group", in_group ? Value(trace_.steps.size() - 1) : Value()},
        {"response", calls[member].response},
    });
  }
}

bool Referee::all_broken() const {
  return !trace_.breaks.empty() && trace_.breaks.size() == rules_.rules().size();
}

void Referee::look_again() {
  scope_ = expr::Scope(&root_);
  scope_.bind("state", world_.state());
  if (rules_.uses_all()) scope_.bind("all", world_.all(world_.snapshot()));
  if (rules_.uses_history()) scope_.bind("history", history_);
}

void Referee::read_again() {
  readings_.read_all();
  look_again();
}

expr::Scope Referee::step_scope(const model::Rule& rule, const SentCall& call,
                                const Snapshot& before) const {
  expr::Scope scope(&scope_);
  // A name that only the rule's other actions have is null here.
  for (const auto& action : model_.actions) {
    if (&action == call.action || !rule.covers(action.name)) continue;
    for (const auto& requirement : action.requirements) {
      scope.bind(requirement.name, Value());
    }
    for (const auto& capture : action.captures) {
      scope.bind(capture.type, Value());
    }
  }
  for (const auto& capture : call.action->captures) {
    const auto* entity = model::lookup(call.captured, capture.type);
    scope.bind(capture.type, entity != nullptr ? (*entity)->value : Value());
  }
  for (const auto& [name, entity] : call.required) {
    scope.bind(name, entity->value);
  }
  scope.bind("action", call.action->name);
  scope.bind("actor", call.actor != nullptr ? call.actor->value : Value());
  scope.bind("params", call.params);
  scope.bind("response", call.response);
  if (!rules_.looks_back()) return scope;

  Value::Map earlier;
  for (const auto& [name, entity] : call.required) {
    earlier.emplace_back(name, before.entities[entity->index]);
  }
  earlier.emplace_back("actor",
                       call.actor != nullptr ? before.entities[call.actor->index] : Value());
  if (rules_.uses_all()) earlier.emplace_back("all", world_.all(before));
  if (!rules_.state_readers().empty()) earlier.emplace_back("state", before.state);
  scope.bind("before", std::move(earlier));
  return scope;
}

void Referee::judge_in(const model::Rule& rule, const expr::Scope& scope, Judgement& judgement) {
  if (judgement.broken) return;
  try {
    if (rule.when && !rule.when->test(scope)) return;
    ++judgement.checks;
    if (rule.check->test(scope)) return;
    judgement.broken = {.observed = observe(rule, scope),
                        .explanation = rule.check->explain(scope)};
  } catch (const Error& error) {
    judgement.error = {&rule, error.what(), error.hint()};
  }
}

void Referee::judge_state_rule(const model::Rule& rule, Judgement& judgement) {
  if (rule.is_global()) {
    judge_in(rule, scope_, judgement);
    return;
  }
  for (const Entity& entity : world_.entities()) {
    if (entity.type != rule.scope.front() || entity.gone) continue;
    expr::Scope scope(&scope_);
    scope.bind(entity.type, entity.value);
    judge_in(rule, scope, judgement);
  }
}

void Referee::judge_step_rule(const model::Rule& rule, const Moment& moment, Judgement& judgement) {
  const model::Step& step = moment.record.step;
  if (step.is_fault()) return;
  if (step.kind == model::Step::Kind::parallel && !rules_.fits_groups(rule)) return;
  for (const SentCall& call : moment.calls) {
    if (!rule.covers(call.action->name)) continue;
    const bool had_error = judgement.error.has_value();
    judge_in(rule, step_scope(rule, call, moment.before), judgement);
    if (judgement.error && !had_error) add_missing_body(rule, call, *judgement.error);
  }
}

Referee::Judgement Referee::judge(const model::Rule& rule, const Moment& moment) {
  Judgement judgement;
  switch (rule.kind) {
    case model::RuleKind::state:
      judge_state_rule(rule, judgement);
      break;
    case model::RuleKind::step:
      judge_step_rule(rule, moment, judgement);
      break;
    case model::RuleKind::builtin:
      judge_changes(rule, moment, judgement);
      break;
  }
  return judgement;
}

void Referee::check_readings(const Moment& moment) {
  look_again();
  for (const model::Rule* rule : rules_.rules()) {
    if (trace_.find_break(*rule) != nullptr) continue;
    Judgement judgement = judge(*rule, moment);

    const auto deadline = Clock::now() + milliseconds(rule->settle_ms);
    milliseconds pause(1);
    // An error that outlasted one wait is a mistake in the rule, and would outlast every other.
    bool may_settle =
        rule->settle_ms > 0 && std::ranges::count(trace_.rule_errors, rule, &RuleError::rule) == 0;
    while (may_settle && (judgement.broken || judgement.error)) {
      sleep_for(pause);
      pause = std::min(pause * 2, milliseconds(50));
      // The last reading starts after the deadline, however slow the machine is.
      may_settle = Clock::now() < deadline;
      read_again();
      judgement = judge(*rule, moment);
    }
    record(*rule, std::move(judgement));
  }
}

void Referee::record(const model::Rule& rule, Judgement judgement) {
  if (judgement.checks > 0) trace_.checks[&rule] += judgement.checks;
  if (judgement.broken) {
    judgement.broken->rule = &rule;
    judgement.broken->step = trace_.steps.size() - 1;
    trace_.breaks.push_back(std::move(*judgement.broken));
  } else if (judgement.error &&
             std::ranges::count(trace_.rule_errors, &rule, &RuleError::rule) == 0) {
    trace_.rule_errors.push_back(std::move(*judgement.error));
  }
}

}  // namespace rook::engine
