#include "review/exhibits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace rook::lawmaker {
namespace {

model::Sequence steps_of(const search::Recording& recording) {
  model::Sequence steps;
  for (const search::RecordedStep& step : recording.steps) {
    steps.push_back(step.record.step);
  }
  return steps;
}

std::vector<model::Sequence> record_additions(engine::Context& context, const Court& court) {
  const model::Model& base = court.material.model;
  const model::Model& extended = context.model();
  std::set<std::string> unsent;
  for (const model::Action& action : extended.actions) {
    if (base.find_action(action.name) == nullptr) unsent.insert(action.name);
  }
  search::Settings settings{.seconds = 10};
  for (const model::Scenario& scenario : extended.scenarios) {
    if (std::ranges::count(base.scenarios, scenario.name, &model::Scenario::name) > 0) continue;
    settings.starting_points.push_back(scenario.steps);
  }

  constexpr std::uint64_t most_rounds = 4;
  constexpr std::int64_t sequences_a_round = 60;
  std::vector<model::Sequence> sequences;
  while (++settings.seed <= most_rounds && (!unsent.empty() || !settings.starting_points.empty())) {
    court.still_working();
    settings.sequences =
        std::ssize(settings.starting_points) + (unsent.empty() ? 0 : sequences_a_round);
    for (const search::Recording& recording : search::record(context, court.target, settings)) {
      for (const model::Step& step : sequences.emplace_back(steps_of(recording))) {
        std::ranges::for_each(step.calls, [&](const auto& call) { unsent.erase(call.action); });
      }
    }
    settings.starting_points.clear();
  }
  return sequences;
}

// Each action with its outcome and its kind of step, and after which action on the same entity.
std::set<std::string> features_of(const model::Sequence& steps) {
  std::set<std::string> features;
  std::map<std::string, std::string> last_change;
  for (const model::Step& step : steps) {
    for (const model::Call& call : step.calls) {
      features.insert(fmt::format("{} {} {}", call.action, call.ok, static_cast<int>(step.kind)));
      for (const auto& [name, entity] : call.refs) {
        features.insert(fmt::format("{} after {}", call.action, last_change[entity]));
        if (call.ok) last_change[entity] = call.action;
      }
    }
    if (step.is_fault()) features.insert("fault");
  }
  return features;
}

}  // namespace

std::vector<model::Sequence> gather_exhibits(engine::Context& context, const Court& court) {
  std::vector<model::Sequence> sequences = record_additions(context, court);
  for (const search::Recording& recording : court.material.traffic) {
    if (!recording.steps.empty()) sequences.push_back(steps_of(recording));
  }
  std::set<std::string> seen;
  std::vector<model::Sequence> novel;
  std::vector<model::Sequence> familiar;
  for (model::Sequence& steps : sequences) {
    const std::size_t seen_before = seen.size();
    seen.merge(features_of(steps));
    (seen.size() > seen_before ? novel : familiar).push_back(std::move(steps));
  }
  std::ranges::move(familiar, std::back_inserter(novel));
  return novel;
}

}  // namespace rook::lawmaker
