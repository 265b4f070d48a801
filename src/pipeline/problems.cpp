#include "problems.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

using model::Builtin;

std::string why_builtin_is_unchecked(const model::Rule& rule, const model::Model& model) {
  switch (*rule.builtin) {
    case Builtin::durable:
      return model.search.restart_fault
                 ? "No restart followed a step that made an entity with a reader under `state`."
                 : "It needs `search: {faults: [restart]}`.";
    case Builtin::refused_changes_nothing:
      return "No step in its scope was refused while there was an entity with a reader to compare. "
             "Give a param some `edges`, or add a reader under `state`.";
    case Builtin::serializable:
      return "No parallel group in its scope could be compared with its serial orders. Check that "
             "its actions may run in parallel, and that the same steps give the same result twice.";
    case Builtin::no_server_error:
      break;
  }
  return "No step in its scope was sent.";
}

std::string why_unchecked(const model::Rule& rule, const model::Model& model) {
  if (rule.when) {
    return fmt::format(
        "Its scope never occurred, or `when: {}` was never true. Add a scenario that "
        "gets there, or loosen `when`.",
        rule.when->source());
  }
  if (rule.builtin) return why_builtin_is_unchecked(rule, model);
  return fmt::format(
      "Its scope ({}) never occurred. Check the actions that lead there, or add a "
      "scenario.",
      fmt::join(rule.scope, ", "));
}

std::optional<Problem> rule_problem(const search::RuleTally& tally,
                                    const engine::Context& context) {
  const model::Rule& rule = *tally.rule;
  const Secrets& secrets = context.secrets;
  const std::string where = fmt::format("{}:{}", context.model().source.name, rule.position.line);
  if (tally.broken) return std::nullopt;
  if (tally.error) {
    const std::string hint = secrets.redact(tally.error->hint);
    return Problem{fmt::format("{}: rule '{}' cannot be evaluated: {}", where, rule.id,
                               secrets.redact(tally.error->message)),
                   hint.empty() ? "Mend its `check`, or guard it with `when`." : hint};
  }
  if (const auto& suspect = tally.unreproduced) {
    return Problem{
        fmt::format("rule '{}' broke once, but no replay reproduced it", rule.id),
        "It is not proven. If the app is eventually consistent, give the rule `settle_ms`; if "
        "earlier sequences can affect later ones, add `app.reset`.",
        evidence::describe_break(suspect->trace, suspect->broken, secrets)};
  }
  return std::nullopt;
}

std::optional<Problem> action_problem(const search::ActionTally& tally, const Secrets& secrets) {
  if (!outcome_of(tally).is_never_accepted()) return std::nullopt;
  const engine::Exchange& example = *tally.example;
  std::string said = shorten(to_valid_utf8(secrets.redact(example.reply)), 200);
  return Problem{
      fmt::format("action '{}' was sent {} and never accepted", tally.action->name,
                  counted(tally.sent(), "time")),
      fmt::format(
          "For example, {}{}{}\nMend its request, or give it `weight: 0`; if it must always "
          "be refused, `expect: refused`.",
          secrets.redact(example.describe()), said.empty() ? "" : ": ", said)};
}

Problem crash_problem(const engine::Trace& trace, const Secrets& secrets) {
  const Error stop = engine::describe_stop(trace, secrets);
  const char* what = trace.health == app::Health::dead ? "crashed" : "stopped answering";
  return {fmt::format("the app {} during the search: {}", what, stop.what()), trace.log_tail,
          evidence::describe_steps(trace, SIZE_MAX, secrets)};
}

}  // namespace

RuleOutcome::Status status_of(const search::RuleTally& tally) {
  using Status = RuleOutcome::Status;
  if (tally.broken) return Status::broken;
  if (tally.error || tally.unreproduced) return Status::error;
  return tally.checks > 0 ? Status::held : Status::unchecked;
}

ActionOutcome outcome_of(const search::ActionTally& tally) {
  return {tally.action->name, tally.accepted, tally.refused, tally.failed,
          tally.action->expect_refused};
}

std::vector<Problem> find_problems(const search::Result& result, const engine::Context& context) {
  std::vector<Problem> problems;
  const auto add = [&](Problem::Kind kind, const std::string& subject,
                       std::optional<Problem> problem) {
    if (!problem) return;
    problem->kind = kind;
    problem->subject = subject;
    problems.push_back(std::move(*problem));
  };
  if (result.interrupted) problems.push_back({"the run was interrupted"});
  if (result.crash) problems.push_back(crash_problem(*result.crash, context.secrets));
  if (result.failure) problems.push_back({result.failure->what(), result.failure->hint()});
  if (result.inconclusive * 2 > result.effort.sequences && !result.crash) {
    const Error& example = *result.inconclusive_example;
    problems.push_back({fmt::format("{} of {} were inconclusive; for example, {}",
                                    with_thousands(result.inconclusive),
                                    counted(result.effort.sequences, "sequence"), example.what()),
                        example.hint()});
  }
  // What follows from those is left unsaid, so that the cause stands out.
  const bool has_cause = !problems.empty();
  for (const search::RuleTally& tally : result.rules) {
    add(Problem::Kind::rule_error, tally.rule->id, rule_problem(tally, context));
    if (has_cause || status_of(tally) != RuleOutcome::Status::unchecked) continue;
    add(Problem::Kind::rule_unchecked, tally.rule->id,
        Problem{fmt::format("rule '{}' was never checked", tally.rule->id),
                why_unchecked(*tally.rule, context.model())});
  }
  if (has_cause) return problems;
  for (const search::ActionTally& tally : result.actions) {
    add(Problem::Kind::never_accepted, tally.action->name, action_problem(tally, context.secrets));
  }
  return problems;
}

}  // namespace rook::pipeline
