#include "rook/evidence/witness.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "rook/support/hash.h"
#include "rook/value/json.h"
#include "serialise.h"

namespace rook::evidence {
namespace {

enum class Numbers : std::uint8_t { exact, rounded };

Value canonical(const Value& value, Numbers numbers) {
  if (value.is_number() && numbers == Numbers::rounded) {
    return fmt::format("~{}", std::strtod(to_json(value).c_str(), nullptr));
  }
  if (value.is_list()) {
    Value::List items;
    for (const Value& item : value.as_list()) {
      items.push_back(canonical(item, numbers));
    }
    return items;
  }
  if (!value.is_map()) return value;
  Value::Map fields;
  for (const auto& [key, field] : value.as_map()) {
    fields.emplace_back(key, canonical(field, numbers));
  }
  std::ranges::sort(fields, {}, &Value::Map::value_type::first);
  return fields;
}

std::string hash_value(const Value& value, Numbers numbers = Numbers::exact) {
  return sha256(to_json(canonical(value, numbers)));
}

}  // namespace

std::string_view to_string(Label label) {
  constexpr std::array names{"supported", "exploratory", "expected"};
  return names[static_cast<std::size_t>(label)];
}

Label label_of(const Counterexample& counterexample) {
  const bool met_its_replays = counterexample.was_replayed && !counterexample.is_flaky &&
                               counterexample.times_run > 0 &&
                               counterexample.times_broken == counterexample.times_run;
  return met_its_replays ? Label::supported : Label::exploratory;
}

std::string witness_hash(const Counterexample& counterexample) {
  model::Rule rule = counterexample.rule;
  rule.text.clear();
  return hash_value(Value::Map{{"rule", rule_value(rule)},
                               {"steps", steps_value(counterexample.steps)},
                               {"violated_at_step", counterexample.violated_at_step},
                               {"scanned_module", counterexample.scanned_module}});
}

std::string rule_hash(const model::Rule& rule) {
  return hash_value(rule_value(rule));
}

std::string record_hash(const SourceFile& counterexample_file) {
  const Value root = parse_json(counterexample_file);
  Value::Map record;
  for (const char* key : {"observed", "expected", "reproduced", "flaky", "minimal", "evidence"}) {
    if (const Value* field = root.find(key)) record.emplace_back(key, *field);
  }
  // Some formatters round a 64-bit id, which changes nothing that a replay uses.
  return hash_value(record, Numbers::rounded);
}

}  // namespace rook::evidence
