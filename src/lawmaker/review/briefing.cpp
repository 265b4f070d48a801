#include "review/briefing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::lawmaker {
namespace {

constexpr std::size_t most_model_characters = 24'000;
constexpr std::size_t most_reading_characters = 600;
constexpr std::size_t most_types = 40;

// For each type, the fullest reading of the traffic.
std::string sample_readings(const Court& court) {
  std::map<std::string, Value> fullest;
  for (const search::Recording& recording : court.material.traffic) {
    if (recording.steps.empty()) continue;
    for (const engine::Entity& entity : recording.steps.back().entities) {
      if (fullest.size() == most_types && !fullest.contains(entity.type)) continue;
      Value& kept = fullest[entity.type];
      if (kept.is_null() || entity.value.weight() > kept.weight()) kept = entity.value;
    }
  }
  std::string lines;
  for (const auto& [type, value] : fullest) {
    const std::string reading = court.secrets.redact(to_spaced_json(value));
    lines += fmt::format("{}: {}\n", type, shorten(reading, most_reading_characters));
  }
  return lines;
}

std::string list_rules(const std::vector<model::DraftRule>& rules) {
  std::string lines;
  for (const model::DraftRule& rule : rules) {
    lines += fmt::format("- {} ({} rule on {}): {}\n", rule.id, to_string(rule.kind),
                         fmt::join(rule.scope, ", "), rule.text);
    if (!rule.when.empty()) lines += fmt::format("  when: {}\n", rule.when);
    lines += fmt::format("  check: {}\n", rule.check);
    for (const std::string& evidence : rule.evidence) {
      lines += fmt::format("  evidence: {}\n", evidence);
    }
  }
  return lines;
}

std::string operations_in_words(const openapi::Description* description) {
  if (description == nullptr) return "(none)";
  std::string lines = description->summary + "\n";
  for (const openapi::Operation& operation : description->operations) {
    if (operation.summary.empty() && operation.description.empty()) continue;
    lines += fmt::format("{} {}: {} {}\n", operation.method, operation.path, operation.summary,
                         operation.description);
  }
  return lines;
}

}  // namespace

agent::Question make_question(std::string role, std::string_view prompt, std::string_view schema,
                              const std::vector<model::DraftRule>& rules, const Court& court) {
  const Material& material = court.material;
  const auto bounded = [&](const std::string& text) {
    return shorten(court.secrets.redact(text), most_model_characters);
  };
  return {.role = std::move(role),
          .prompt = agent::fill_prompt(
              prompt, {{"model", bounded(material.model.source.text)},
                       {"description", bounded(operations_in_words(material.description))},
                       {"readings", sample_readings(court)},
                       {"rules", bounded(list_rules(rules))}}),
          .schema = parse_json({"a built-in schema", std::string(schema)})};
}

std::vector<model::DraftRule> approved_rules(const model::Model& model) {
  std::vector<model::DraftRule> rules;
  for (const model::Rule& rule : model.rules) {
    if (rule.status != model::RuleStatus::approved) continue;
    rules.push_back({.id = rule.id,
                     .text = rule.text,
                     .kind = rule.kind,
                     .scope = rule.scope,
                     .when = rule.when ? rule.when->source() : "",
                     .check = rule.check_source()});
  }
  return rules;
}

const std::string& text_of(const Value& answer, std::string_view key) {
  return answer.find(key)->as_text();
}

}  // namespace rook::lawmaker
