#include <fmt/format.h>

#include <climits>
#include <sstream>

#include "parse_steps.h"
#include "rook/evidence/counterexample.h"
#include "rook/model/fit.h"
#include "rook/support/files.h"
#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::evidence {
namespace {

expr::Expression parse_expression(const JsonCursor& json) {
  const std::string source = json.value().is_bool() ? to_json(json.value()) : json.text();
  try {
    return expr::Expression::parse(source);
  } catch (const expr::ExpressionError& error) {
    json.fail(error.what(), error.hint());
  }
}

model::Rule parse_rule(const JsonCursor& json, const model::Model* model) {
  model::Rule rule{.id = json.get("id").text()};
  if (const auto text = json.find("text")) rule.text = text->text();

  const JsonCursor kind = json.get("kind");
  const auto known_kind = model::parse_rule_kind(kind.text());
  if (!known_kind) {
    kind.fail(fmt::format("unknown kind of rule '{}'", kind.text()),
              suggest(kind.text(), {"state", "step", "builtin"}));
  }
  rule.kind = *known_kind;

  const JsonCursor scope = json.get("scope");
  for (const JsonCursor& name : scope.value().is_list() ? scope.items() : std::vector{scope}) {
    rule.scope.push_back(name.text());
  }
  if (rule.scope.empty()) scope.fail("the rule's scope is empty");

  if (const auto when = json.find("when")) rule.when = parse_expression(*when);
  const JsonCursor check = json.get("check");
  if (rule.kind == model::RuleKind::builtin) {
    rule.builtin = model::parse_builtin(check.text());
    if (!rule.builtin) check.fail(fmt::format("unknown builtin '{}'", check.text()));
  } else {
    rule.check = parse_expression(check);
  }
  if (const auto settle = json.find("settle_ms")) {
    rule.settle_ms = static_cast<int>(settle->integer(0, INT_MAX));
  }
  if (const auto misfit = model != nullptr ? model::find_misfit(*model, rule) : std::nullopt) {
    json.fail(misfit->message, misfit->hint, misfit->key);
  }
  return rule;
}

void parse_reproduced(const JsonCursor& json, Counterexample& counterexample) {
  std::istringstream text(json.text());
  char slash = 0;
  text >> counterexample.times_broken >> slash >> counterexample.times_run;
  if (!text || slash != '/' || counterexample.times_broken < 0 ||
      counterexample.times_broken > counterexample.times_run) {
    json.fail("'reproduced' must look like \"9/10\"");
  }
}

std::optional<std::int64_t> integer_in(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value != nullptr && value->is_number() ? value->as_number().to_int() : std::nullopt;
}

void parse_evidence(const Value& evidence, Counterexample& counterexample) {
  if (const Value* shrinking = evidence.find("shrinking")) {
    counterexample.shrink_method = text_in(*shrinking, "method");
    const auto before = integer_in(*shrinking, "steps_before");
    if (before > 0) counterexample.steps_before = static_cast<std::size_t>(*before);
  }
  if (const Value* replays = evidence.find("replays")) {
    counterexample.was_replayed = integer_in(*replays, "run") != 0;
  }
}

// These only help people to read the finding, so one of another shape is passed over.
void parse_notes(const Value& root, Counterexample& counterexample) {
  if (const Value* observed = root.find("observed")) counterexample.observed = *observed;
  if (const Value* minimal = root.find("minimal"); minimal != nullptr && minimal->is_bool()) {
    counterexample.is_minimal = minimal->as_bool();
  }
  if (const Value* evidence = root.find("evidence")) parse_evidence(*evidence, counterexample);
  counterexample.states = list_in(root, "states");
  counterexample.explanation = text_in(root, "explanation");
  counterexample.model_hash = text_in(root, "model_hash");
  counterexample.created_at = text_in(root, "created_at");
  counterexample.seed = static_cast<std::uint64_t>(integer_in(root, "seed").value_or(0));
  for (const Value& field : list_in(root, "skipped_fields")) {
    counterexample.skipped_fields.push_back(to_plain_text(field));
  }
  for (const Value& sent : list_in(root, "requests")) {
    const auto step = integer_in(sent, "step");
    if (!step) continue;
    counterexample.requests.push_back({.step = static_cast<std::size_t>(*step),
                                       .request = text_in(sent, "request"),
                                       .status = integer_in(sent, "status"),
                                       .reply = text_in(sent, "reply")});
  }
}

}  // namespace

Counterexample parse_counterexample(const SourceFile& file, const model::Model* model) {
  const JsonCursor root(file, parse_json(file));
  root.check_version("counterexample", counterexample_version);

  Counterexample counterexample{.id = std::filesystem::path(file.name).stem().string(),
                                .rule = parse_rule(root.get("rule"), model),
                                .steps = parse_steps(root.get("steps"), model)};
  if (const auto id = root.find("cx_id")) counterexample.id = id->text();
  if (const auto module = root.find("scanned_module")) {
    counterexample.scanned_module = module->text();
  }
  const auto last_step = std::ssize(counterexample.steps) - 1;
  const auto violated_at = root.find("violated_at_step");
  counterexample.violated_at_step =
      static_cast<std::size_t>(violated_at ? violated_at->integer(0, last_step) : last_step);
  if (const auto reproduced = root.find("reproduced"))
    parse_reproduced(*reproduced, counterexample);
  const auto flaky = root.find("flaky");
  counterexample.is_flaky =
      flaky ? flaky->boolean() : counterexample.times_broken < counterexample.times_run;
  parse_notes(root.value(), counterexample);
  return counterexample;
}

Counterexample load_counterexample(const std::filesystem::path& file, const model::Model* model) {
  return parse_counterexample(read_source(file, largest_counterexample), model);
}

}  // namespace rook::evidence
