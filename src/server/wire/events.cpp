#include "wire/events.h"

#include <array>

#include "rook/report/json.h"
#include "wire/findings.h"
#include "wire/questions.h"

namespace rook::server {
namespace {

using Map = Value::Map;

Map describe(const pipeline::StepStarted& event) {
  return {{"type", "step_started"}, {"step", std::string(to_string(event.step))}};
}

Map describe(const pipeline::Working& event) {
  return {{"type", "working"}, {"text", event.text}};
}

Map describe(const pipeline::Scouted& event) {
  const survey::Survey& survey = event.survey;
  return {{"type", "scouted"},
          {"language", survey.language},
          {"framework", survey.framework},
          {"entry_point", survey.entry_point},
          {"routes", survey.routes.size()},
          {"descriptions", texts_value(survey.description_files)}};
}

Map describe(const pipeline::AppPreparing& event) {
  constexpr std::array phases{"copying", "setting_up", "starting"};
  return {{"type", "app_preparing"},
          {"phase", phases.at(static_cast<std::size_t>(event.phase))},
          {"command", event.command}};
}

Map describe(const pipeline::AppReady& event) {
  return {{"type", "app_ready"},
          {"url", event.url},
          {"seconds", seconds_value(event.seconds)},
          {"sandbox", std::string(to_string(event.sandbox))}};
}

Value operation_value(const mapper::OperationUse& use) {
  constexpr std::array kinds{"action", "reader", "set_up", "left_out"};
  return Map{{"method", use.method},
             {"path", use.path},
             {"kind", kinds.at(static_cast<std::size_t>(use.kind))},
             {"name", use.name},
             {"reason", use.reason}};
}

Map describe(const pipeline::Mapped& event) {
  return {{"type", "mapped"},
          {"source", event.source},
          {"operations", list_of(event.mapping.operations, operation_value)},
          {"notes", texts_value(event.mapping.notes)}};
}

Map describe(const pipeline::RulesHeard& event) {
  return {{"type", "rules_heard"}, {"rules", list_of(event.verdicts, verdict_value)}};
}

Map describe(const pipeline::RulesSaved& event) {
  const auto rule_of = [](const lawmaker::Proposal& each) { return rule_fields(each.rule); };
  return {{"type", "rules_saved"},
          {"file", event.file.string()},
          {"rules", list_of(event.proposals, rule_of)}};
}

Map describe(const pipeline::AgentUsed& event) {
  return {{"type", "agent_used"}, {"cost", event.cost}};
}

Map describe(const pipeline::SearchStarted& event) {
  return {{"type", "search_started"},
          {"seed", event.seed},
          {"rules", event.rules},
          {"sequences", event.sequences},
          {"seconds", seconds_value(event.seconds)},
          {"workers", event.workers}};
}

Map describe(const pipeline::SearchProgress& event) {
  return {{"type", "search_progress"},
          {"sequences", event.effort.sequences},
          {"requests", event.effort.requests},
          {"seconds", seconds_value(event.effort.seconds)},
          {"rules_holding", event.rules_holding},
          {"rules_broken", event.rules_broken}};
}

Map describe(const pipeline::Shrinking& event) {
  return {{"type", "shrinking"}, {"rule_id", event.rule_id}, {"steps", event.steps}};
}

Map describe(const pipeline::Found& event) {
  return {{"type", "found"}, {"finding", finding_value(event.finding)}};
}

Map describe(const pipeline::Replaying& event) {
  return {{"type", "replaying"}, {"cx_id", event.stored.id}};
}

Map describe(const pipeline::Replayed& event) {
  constexpr std::array verdicts{"held", "broken", "proves_nothing"};
  const evidence::Replay& replay = event.replay;
  return {{"type", "replayed"},
          {"cx_id", event.stored.id},
          {"verdict", verdicts.at(static_cast<std::size_t>(replay.verdict))},
          {"times_run", replay.times_run},
          {"times_broken", replay.times_broken},
          {"refused_step", or_null(replay.refused_step)},
          {"sequences_around", replay.sequences_around},
          {"reason", replay.reason ? problem_value(*replay.reason) : Value()},
          {"seen", seen_value(event.stored, replay)}};
}

Map describe(const pipeline::Diagnosed& event) {
  return {{"type", "diagnosed"},
          {"cx_id", event.cx_id},
          {"round", event.round},
          {"diagnosis", report::to_value(event.diagnosis)}};
}

Map describe(const pipeline::PatchProposed& event) {
  return {{"type", "patch_proposed"},
          {"cx_id", event.cx_id},
          {"round", event.round},
          {"diff", event.diff}};
}

Map describe(const pipeline::PatchRefused& event) {
  return {
      {"type", "patch_refused"}, {"cx_id", event.cx_id}, {"reasons", texts_value(event.reasons)}};
}

Map describe(const pipeline::Checked& event) {
  return {{"type", "checked"}, {"cx_id", event.cx_id}, {"check", report::to_value(event.check)}};
}

Map describe(const pipeline::FixEnded& event) {
  return {{"type", "fix_ended"}, {"fix", report::to_value(event.fix)}};
}

Map describe(const pipeline::Notice& event) {
  return {{"type", "notice"}, {"text", event.text}};
}

Value rule_value(const model::Rule& rule) {
  return rule_fields({.id = rule.id,
                      .text = rule.text,
                      .kind = rule.kind,
                      .scope = rule.scope,
                      .when = rule.when ? rule.when->source() : "",
                      .check = rule.check_source(),
                      .status = rule.status,
                      .evidence = rule.evidence});
}

}  // namespace

Value::Map event_fields(const pipeline::Event& event) {
  return std::visit([](const auto& typed) { return describe(typed); }, event);
}

Value::Map model_event_fields(const model::Model& model) {
  const auto name_of = [](const auto& part) { return part.name; };
  return {{"type", "model_loaded"},
          {"roles", list_of(model.roles, name_of)},
          {"actions", list_of(model.actions, name_of)},
          {"rules", list_of(model.rules, rule_value)}};
}

}  // namespace rook::server
