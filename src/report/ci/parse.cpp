#include <fmt/format.h>

#include <climits>

#include "names.h"
#include "rook/evidence/json_cursor.h"
#include "rook/report/report.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::report {
namespace {

using evidence::JsonCursor;
using pipeline::Problem;
using pipeline::RuleOutcome;

// Small enough that no sum of them overflows.
constexpr std::int64_t largest_count = std::int64_t{1} << 48;

std::size_t count_of(const JsonCursor& json) {
  return static_cast<std::size_t>(json.integer(0, largest_count));
}

std::size_t count_at(const JsonCursor& json, const std::string& key) {
  const auto found = json.find(key);
  return found ? count_of(*found) : 0;
}

int small_count_at(const JsonCursor& json, const std::string& key) {
  constexpr int largest = 100'000'000;
  const auto found = json.find(key);
  return found ? static_cast<int>(found->integer(0, largest)) : 0;
}

double seconds_at(const JsonCursor& json, const std::string& key) {
  const auto found = json.find(key);
  if (!found) return 0;
  const Value& value = found->value();
  if (!value.is_number() || value.as_number() < 0 || value.as_number() > largest_count) {
    found->fail(fmt::format("'{}' must be a number of seconds", key));
  }
  return value.as_number().to_double();
}

bool flag_at(const JsonCursor& json, const std::string& key) {
  const auto found = json.find(key);
  return found && found->boolean();
}

std::string text_at(const JsonCursor& json, const std::string& key) {
  const auto found = json.find(key);
  return found ? found->text() : "";
}

template <typename Parse>
auto list_at(const JsonCursor& json, const std::string& key, Parse parse) {
  std::vector<decltype(parse(json))> list;
  const auto found = json.find(key);
  for (const JsonCursor& item : found ? found->items() : std::vector<JsonCursor>()) {
    list.push_back(parse(item));
  }
  return list;
}

std::vector<std::string> texts_at(const JsonCursor& json, const std::string& key) {
  return list_at(json, key, [](const JsonCursor& item) { return item.text(); });
}

template <typename Enum>
std::optional<Enum> find_name(std::string_view name, Enum last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (to_string(static_cast<Enum>(number)) == name) return static_cast<Enum>(number);
  }
  return std::nullopt;
}

template <typename Enum>
Enum name_at(const JsonCursor& json, const std::string& key, Enum last) {
  const JsonCursor name = json.get(key);
  const auto known = find_name(name.text(), last);
  if (!known) name.fail(fmt::format("unknown {} '{}'", key, printable(name.text())));
  return *known;
}

repair::Citation parse_citation(const JsonCursor& json) {
  return {json.get("file").text(), small_count_at(json, "first_line"),
          small_count_at(json, "last_line"), text_at(json, "remark"), text_at(json, "excerpt")};
}

repair::Check parse_check(const JsonCursor& json) {
  return {name_at(json, "kind", repair::Check::Kind::fresh_search),
          name_at(json, "result", repair::Check::Result::not_reached), text_at(json, "summary"),
          text_at(json, "evidence")};
}

pipeline::Fix parse_fix(const JsonCursor& json) {
  const JsonCursor diagnosis = json.get("diagnosis");
  pipeline::Fix fix{.cx_id = text_at(json, "cx_id"),
                    .verdict = name_at(json, "verdict", pipeline::Fix::Verdict::could_not_tell),
                    .reason = text_at(json, "reason"),
                    .hint = text_at(json, "hint"),
                    .rounds = small_count_at(json, "rounds"),
                    .seconds = seconds_at(json, "seconds"),
                    .own_seconds = seconds_at(json, "own_seconds"),
                    .diagnosis = {.cause = text_at(diagnosis, "cause"),
                                  .lines = list_at(diagnosis, "lines", parse_citation),
                                  .files_to_change = texts_at(diagnosis, "files_to_change"),
                                  .doubts = texts_at(diagnosis, "doubts")},
                    .diff = text_at(json, "diff"),
                    .objections = texts_at(json, "objections"),
                    .checks = list_at(json, "checks", parse_check),
                    .open_rules = texts_at(json, "open_rules")};
  if (const auto shipment = json.find("shipment")) {
    fix.shipment = {.branch = text_at(*shipment, "branch"),
                    .commit = text_at(*shipment, "commit"),
                    .pull_request_url = text_at(*shipment, "pull_request_url"),
                    .notices = texts_at(*shipment, "notices")};
  }
  return fix;
}

evidence::Counterexample parse_embedded(const JsonCursor& json) {
  try {
    return evidence::parse_counterexample({"", to_json(json.value())});
  } catch (const SourceError& error) {
    json.fail(error.diagnostics().front().message, error.diagnostics().front().hint);
  }
}

pipeline::Finding parse_finding(const JsonCursor& rule) {
  const JsonCursor after = rule.get("found_after");
  pipeline::Finding finding{
      .counterexample = parse_embedded(rule.get("counterexample")),
      .is_new = flag_at(rule, "new"),
      .steps_before = count_at(rule, "steps_before"),
      .found_after = {count_at(after, "sequences"), count_at(after, "requests"),
                      seconds_at(after, "seconds")},
      .minimal_after_seconds = seconds_at(rule, "minimal_after_seconds")};
  if (const auto id = rule.find("cx"))
    finding.file = "rook/counterexamples/" + id->text() + ".json";
  if (const auto because = rule.find("expected_because"))
    finding.expected_because = because->text();
  if (const auto fix = rule.find("fix")) finding.fix = parse_fix(*fix);
  if (const auto test = rule.find("test")) {
    using State = pipeline::RegressionTest::State;
    const bool fails = flag_at(*test, "fails_on_this_code");
    finding.test = {.file = text_at(*test, "file"),
                    .state = fails ? State::fails_as_it_should : State::not_run};
  }
  return finding;
}

RuleOutcome parse_rule(const JsonCursor& json) {
  RuleOutcome rule{.id = json.get("id").text(),
                   .status = name_at(json, "status", RuleOutcome::Status::skipped),
                   .checks = count_of(json.get("checks")),
                   .text = text_at(json, "text"),
                   .position = {.line = small_count_at(json, "line")}};
  if (json.find("counterexample")) rule.finding = parse_finding(json);
  return rule;
}

pipeline::ActionOutcome parse_action(const JsonCursor& json) {
  return {json.get("name").text(), count_of(json.get("accepted")), count_of(json.get("refused")),
          count_of(json.get("failed")), flag_at(json, "expects_refusal")};
}

Problem parse_problem(const JsonCursor& json) {
  // A kind that a later rook has added is one that no other shard is known to settle.
  Problem::Kind kind = Problem::Kind::other;
  for (const auto known :
       {Problem::Kind::rule_error, Problem::Kind::rule_unchecked, Problem::Kind::never_accepted}) {
    if (text_at(json, "kind") == report::to_string(known)) kind = known;
  }
  return {.message = json.get("message").text(),
          .hint = text_at(json, "steps") + text_at(json, "hint"),
          .kind = kind,
          .subject = text_at(json, "subject")};
}

pipeline::Shard parse_shard(const JsonCursor& json) {
  const auto count = json.get("count").integer(1, INT_MAX);
  return {static_cast<int>(json.get("number").integer(1, count)), static_cast<int>(count)};
}

pipeline::RunOutcome parse_outcome(const JsonCursor& root) {
  pipeline::RunOutcome outcome{
      .seed = static_cast<std::uint64_t>(root.get("seed").integer(0, INT64_MAX)),
      .effort = {count_of(root.get("sequences")), count_of(root.get("requests")),
                 seconds_at(root, "search_seconds")},
      .steps = count_at(root, "steps"),
      .inconclusive = count_at(root, "inconclusive"),
      .workers = small_count_at(root, "workers"),
      .instances = small_count_at(root, "instances"),
      .skipped_fields = texts_at(root, "skipped_fields"),
      .notices = texts_at(root, "notices"),
      .problems = list_at(root, "problems", parse_problem),
      .model_hash = text_at(root, "model_hash")};
  for (const JsonCursor& action : root.get("actions").items()) {
    outcome.actions.push_back(parse_action(action));
  }
  for (const JsonCursor& rule : root.get("rules").items()) {
    outcome.rules.push_back(parse_rule(rule));
  }
  if (const auto shard = root.find("shard")) outcome.shard = parse_shard(*shard);
  const auto exit_code = static_cast<pipeline::ExitCode>(root.get("exit_code").integer(0, 2));
  if (exit_code != outcome.exit_code()) outcome.command_exit_code = exit_code;
  return outcome;
}

}  // namespace

Report parse_report(const SourceFile& file) {
  const JsonCursor root(file, parse_json(file));
  root.check_version("report", report_version);
  Report report{.outcome = parse_outcome(root),
                .project = text_at(root, "project"),
                .model = text_at(root, "model"),
                .is_merged = root.find("merged").has_value()};
  give_distinct_ids(report.outcome.rules);
  return report;
}

}  // namespace rook::report
