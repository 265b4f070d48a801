#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "review/briefing.h"
#include "review/influence.h"
#include "rook/support/text.h"

namespace rook::lawmaker {
namespace {

constexpr std::string_view designer_prompt =
#include "embedded/test-designer.md.inc"
    ;
constexpr std::string_view designer_schema =
#include "embedded/test-designer.schema.json.inc"
    ;

constexpr std::size_t most_actions = 4;
constexpr std::size_t most_from_agent = 6;

using Path = std::vector<std::string>;

// The accepted actions that made or touched what the step is about, and then its own.
Path path_to(const search::Recording& recording, std::size_t step, const model::Model& model) {
  Path path;
  std::set<std::string> involved;
  const auto is_involved = [&](const auto& binding) { return involved.contains(binding.second); };
  for (std::size_t at = step + 1; at-- > 0;) {
    for (const model::Call& call : recording.steps[at].record.step.calls) {
      const bool only_reads = model.find_action(call.action)->request.method == "GET";
      const bool matters = at == step || std::ranges::any_of(call.captures, is_involved) ||
                           (!only_reads && std::ranges::any_of(call.refs, is_involved));
      if (!call.ok || !matters) continue;
      path.insert(path.begin(), call.action);
      for (const auto& [name, entity] : call.refs) {
        involved.insert(entity);
      }
    }
  }
  return path;
}

Path shortest_path_for(const model::Rule& rule, const Material& material) {
  Path shortest;
  for (const search::Recording& recording : material.traffic) {
    for (std::size_t step = 0; step < recording.steps.size(); ++step) {
      if (!puts_at_stake(recording, step, rule)) continue;
      Path path = path_to(recording, step, material.model);
      // Doing twice what needs nothing only makes two strangers.
      if (path.size() > 1 && (shortest.empty() || path.size() < shortest.size())) {
        shortest = std::move(path);
      }
    }
  }
  return shortest;
}

model::Step step_of(const Path& actions) {
  model::Step step;
  if (actions.size() > 1) step.kind = model::Step::Kind::parallel;
  for (const std::string& action : actions) {
    step.calls.push_back({.action = action});
  }
  return step;
}

// Whether every step can be bound from the steps before it, and the model allows it.
bool can_run(const model::Scenario& scenario, const model::Model& model) {
  std::set<std::string> made;
  const auto is_met = [&](const model::Requirement& needed) {
    return made.contains(needed.type) || model.find_role(needed.type) != nullptr;
  };
  for (const model::Step& step : scenario.steps) {
    if (step.calls.empty() || step.calls.size() > model::max_group_size) return false;
    for (const model::Call& call : step.calls) {
      const model::Action* action = model.find_action(call.action);
      if (action == nullptr || action->weight == 0) return false;
      if (step.calls.size() > 1 && !action->parallel) return false;
      if (!std::ranges::all_of(action->requirements, is_met)) return false;
    }
    for (const model::Call& call : step.calls) {
      for (const model::Capture& capture : model.find_action(call.action)->captures) {
        made.insert(capture.type);
      }
    }
  }
  return !scenario.steps.empty() &&
         std::cmp_less_equal(engine::count_steps(scenario.steps), model.search.max_steps);
}

// Repeating a step, in turn and at once, is what tests leave out most often.
std::vector<model::Scenario> repetitions(const model::Model& model, const Material& material) {
  std::vector<model::Scenario> scenarios;
  std::set<std::string> repeated;
  for (const model::Rule* rule : written_rules(model)) {
    Path path = shortest_path_for(*rule, material);
    if (path.empty() || !repeated.insert(path.back()).second) continue;
    const std::string last = path.back();
    path.pop_back();
    model::Sequence in_turn;
    for (const std::string& action : path) {
      in_turn.push_back(step_of({action}));
    }
    model::Sequence at_once = in_turn;
    in_turn.insert(in_turn.end(), 2, step_of({last}));
    at_once.push_back(step_of({last, last}));
    scenarios.push_back({last + " twice", in_turn});
    scenarios.push_back({last + " twice at once", at_once});
    if (repeated.size() == most_actions) break;
  }
  return scenarios;
}

std::vector<model::Scenario> ask_for_scenarios(const model::Model& model, const Court& court) {
  if (court.agent == nullptr) return {};
  const auto answer = court.agent->ask(make_question(
      "test-designer", designer_prompt, designer_schema, approved_rules(model), court));
  if (!answer) return {};
  std::vector<model::Scenario> scenarios;
  for (const Value& proposed : answer->find("scenarios")->as_list()) {
    if (scenarios.size() == most_from_agent) break;
    const std::string name = shorten(text_of(proposed, "name"), 80);
    model::Scenario& scenario = scenarios.emplace_back();
    scenario.name = name.empty() ? "unnamed" : name;
    for (const Value& step : proposed.find("steps")->as_list()) {
      Path actions;
      std::ranges::transform(step.as_list(), std::back_inserter(actions), &Value::as_text);
      scenario.steps.push_back(step_of(actions));
    }
  }
  return scenarios;
}

}  // namespace

std::vector<model::Scenario> design_scenarios(const model::Model& with_rules, const Court& court) {
  std::vector<model::Scenario> candidates = repetitions(with_rules, court.material);
  std::ranges::move(ask_for_scenarios(with_rules, court), std::back_inserter(candidates));
  std::vector<model::Scenario> known = with_rules.scenarios;
  for (model::Scenario& scenario : candidates) {
    const bool is_new = std::ranges::none_of(known, [&](const model::Scenario& other) {
      return other.name == scenario.name || other.steps == scenario.steps;
    });
    if (is_new && can_run(scenario, with_rules)) known.push_back(std::move(scenario));
  }
  return {known.begin() + std::ssize(with_rules.scenarios), known.end()};
}

}  // namespace rook::lawmaker
