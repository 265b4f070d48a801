#include <fmt/format.h>

#include <algorithm>

#include "rook/support/hash.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;

Value plain_text(std::string_view text) {
  constexpr std::size_t longest = 1024;
  return Value::Map{{"text", shorten(printable(text), longest)}};
}

// In a message, braces would be placeholders and brackets a link.
Value message(std::string_view text) {
  std::string escaped;
  for (const char symbol : printable(text)) {
    if (symbol == '{' || symbol == '}') escaped += symbol;
    if (symbol == '[' || symbol == ']' || symbol == '\\') escaped += '\\';
    escaped += symbol;
  }
  return Value::Map{{"text", escaped}};
}

std::string as_uri(std::string_view path) {
  std::string uri;
  for (const char symbol : path) {
    const auto byte = static_cast<unsigned char>(symbol);
    const bool is_safe =
        std::isalnum(byte) != 0 || std::string_view("-._~/").find(symbol) != std::string_view::npos;
    uri += is_safe ? std::string(1, symbol) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// GitHub wants columns, which rook does not know.
Value physical_location(const Place& place) {
  return Value::Map{{"artifactLocation", Value::Map{{"uri", as_uri(place.file)}}},
                    {"region", Value::Map{{"startLine", place.first_line},
                                          {"startColumn", 1},
                                          {"endLine", place.last_line},
                                          {"endColumn", 2}}}};
}

Value rule_value(const RuleOutcome& rule) {
  const std::string text = rule.text.empty() ? rule.id : rule.text;
  return Value::Map{
      {"id", rule.id},
      {"shortDescription", plain_text(text)},
      {"fullDescription", plain_text(text)},
      {"help", plain_text("rook ran the steps of this finding against the app, and they broke the "
                          "rule. `rook explain CX` shows them, and `rook fix CX` verifies a fix.")},
      {"defaultConfiguration", Value::Map{{"level", "error"}}}};
}

Value related_locations(const repair::Diagnosis& diagnosis, const Report& report) {
  Value::List locations;
  for (const repair::Citation& citation : diagnosis.lines) {
    locations.emplace_back(
        Value::Map{{"id", locations.size() + 1},
                   {"physicalLocation", physical_location(place_of(citation, report))},
                   {"message", message(citation.remark.empty() ? "Suspect" : citation.remark)}});
  }
  return locations;
}

// The fingerprint leaves the steps out, so that a rule that stays broken stays one alert.
Value result_value(const RuleOutcome& rule, std::size_t rule_index, int occurrence,
                   const Report& report) {
  const std::string fingerprint =
      fmt::format("{:016x}:{}", hash_of(report.model.string(), rule.id), occurrence);
  const Value location =
      Value::Map{{"physicalLocation", physical_location(place_of(rule, report))}};
  Value::Map result{{"ruleId", rule.id},
                    {"ruleIndex", rule_index},
                    {"level", is_failure(rule, report.outcome) ? "error" : "note"},
                    {"message", message(describe_finding(rule, report))},
                    {"locations", Value::List{location}},
                    {"partialFingerprints", Value::Map{{"primaryLocationLineHash", fingerprint}}}};
  if (!rule.finding) return result;
  if (const auto& fix = rule.finding->fix) {
    result.emplace_back("relatedLocations", related_locations(fix->diagnosis, report));
  }
  if (const auto& because = rule.finding->expected_because) {
    const Value suppression = Value::Map{{"kind", "external"}, {"justification", *because}};
    result.emplace_back("suppressions", Value::List{suppression});
  }
  return result;
}

Value invocation_value(const pipeline::RunOutcome& outcome) {
  Value::List notifications;
  for (const pipeline::Problem& problem : outcome.problems) {
    notifications.emplace_back(Value::Map{
        {"level", "error"}, {"message", message(problem.message + "\n" + details_of(problem))}});
  }
  return Value::Map{{"executionSuccessful", outcome.problems.empty()},
                    {"exitCode", static_cast<int>(outcome.exit_code())},
                    {"toolExecutionNotifications", std::move(notifications)}};
}

// An upload replaces the last one of its category. So each project and each shard has its own, and
// a run that did not search closes no alert of one that did.
std::string category_of(const Report& report) {
  const auto [number, count] = report.outcome.shard;
  std::string category = report.project.empty() ? "rook/" : "rook/" + report.project.string() + "/";
  if (report.outcome.effort.sequences == 0) category += "no-search/";
  if (count > 1 && !report.is_merged) category += fmt::format("shard-{}-of-{}/", number, count);
  return category;
}

}  // namespace

std::string render_sarif(const Report& report) {
  Value::List rules;
  Value::List results;
  std::map<std::string, std::size_t> indices;
  std::map<std::string, int> occurrences;
  for (const RuleOutcome& rule : report.outcome.rules) {
    if (rule.status == RuleOutcome::Status::skipped) continue;
    if (indices.emplace(rule.id, rules.size()).second) rules.push_back(rule_value(rule));
    if (rule.status != RuleOutcome::Status::broken) continue;
    results.push_back(result_value(rule, indices[rule.id], ++occurrences[rule.id], report));
  }
  const Value driver = Value::Map{{"name", "rook"}, {"rules", std::move(rules)}};
  const Value run = Value::Map{{"tool", Value::Map{{"driver", driver}}},
                               {"automationDetails", Value::Map{{"id", category_of(report)}}},
                               {"invocations", Value::List{invocation_value(report.outcome)}},
                               {"results", std::move(results)}};
  const Value log = Value::Map{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                               {"version", "2.1.0"},
                               {"runs", Value::List{run}}};
  return to_valid_utf8(to_pretty_json(log)) + "\n";
}

}  // namespace rook::report
