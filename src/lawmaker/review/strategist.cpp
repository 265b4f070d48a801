#include <algorithm>
#include <set>

#include "review/briefing.h"
#include "review/influence.h"

namespace rook::lawmaker {
namespace {

constexpr std::string_view strategist_prompt =
#include "embedded/strategist.md.inc"
    ;
constexpr std::string_view strategist_schema =
#include "embedded/strategist.schema.json.inc"
    ;

// Mild, since the search learns for itself, and bad advice must not starve an action.
constexpr double favoured_weight = 1.5;
constexpr double reading_weight = 0.3;

std::set<std::string> actions_at_stake(const model::Model& model, const Material& material) {
  const auto rules = written_rules(model);
  std::set<std::string> names;
  for (const search::Recording& recording : material.traffic) {
    for (std::size_t step = 0; step < recording.steps.size(); ++step) {
      const auto& calls = recording.steps[step].record.step.calls;
      if (calls.empty() || names.contains(calls.front().action)) continue;
      const auto is_at_stake = [&](const auto* rule) {
        return puts_at_stake(recording, step, *rule);
      };
      if (std::ranges::any_of(rules, is_at_stake)) names.insert(calls.front().action);
    }
  }
  return names;
}

void add_agents_choice(std::set<std::string>& names, const model::Model& model,
                       const Court& court) {
  if (court.agent == nullptr) return;
  const auto answer = court.agent->ask(make_question(
      "strategist", strategist_prompt, strategist_schema, approved_rules(model), court));
  if (!answer) return;
  for (const Value& name : answer->find("favour")->as_list()) {
    names.insert(name.as_text());
  }
}

}  // namespace

void set_weights(std::vector<model::DraftAction>& actions, const model::Model& with_rules,
                 const Court& court) {
  if (actions.empty()) return;
  std::set<std::string> favoured = actions_at_stake(with_rules, court.material);
  add_agents_choice(favoured, with_rules, court);
  for (model::DraftAction& action : actions) {
    if (action.weight != 1) continue;
    const bool only_reads = action.request.method == "GET" && action.captures.empty();
    if (only_reads) {
      action.weight = reading_weight;
    } else if (favoured.contains(action.name)) {
      action.weight = favoured_weight;
    }
  }
}

}  // namespace rook::lawmaker
