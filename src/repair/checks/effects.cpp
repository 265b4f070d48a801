#include "checks/effects.h"

#include <algorithm>

#include "checks/checks.h"
#include "rook/search/recording.h"

namespace rook::repair {
namespace {

// For a trace's sights and a recording's steps alike.
template <typename Seen>
bool reads_the_same(const Seen& before, const Seen& after) {
  return before.state == after.state &&
         std::ranges::equal(before.entities, after.entities, {}, &engine::Entity::value,
                            &engine::Entity::value);
}

void add_effects(const search::Recording& recording, Effects& effects) {
  for (std::size_t at = 0; at < recording.steps.size(); ++at) {
    const search::RecordedStep& recorded = recording.steps[at];
    const model::Step& step = recorded.record.step;
    // After a stop, the last step's readings may be stale.
    const bool is_seen = at > 0 && (!recording.stop || at + 1 < recording.steps.size());
    for (const model::Call& call : step.calls) {
      if (!call.ok) continue;
      ActionEffects& tally = effects[call.action];
      tally.is_ever_accepted = true;
      if (!is_seen || step.kind != model::Step::Kind::single) continue;
      ++tally.accepted_alone;
      if (!reads_the_same(recording.steps[at - 1], recorded)) ++tally.effective;
    }
  }
}

}  // namespace

std::set<std::size_t> find_effective_steps(const engine::Trace& trace) {
  std::set<std::size_t> positions;
  const engine::Sight nothing;
  for (std::size_t at = 0; at < trace.sights.size(); ++at) {
    const engine::Sight& before = at > 0 ? trace.sights[at - 1] : nothing;
    if (!reads_the_same(before, trace.sights[at])) positions.insert(trace.steps[at].position);
  }
  return positions;
}

Effects sample_effects(engine::Context& context, engine::Target& target, std::int64_t sequences) {
  Effects effects;
  for (const search::Recording& recording :
       search::record(context, target, {.seed = 1, .sequences = sequences, .seconds = 15})) {
    add_effects(recording, effects);
  }
  return effects;
}

std::optional<std::size_t> find_emptied_step(const Trial& trial) {
  const evidence::Counterexample& own = trial.subject.counterexample;
  const engine::Trace trace = trial.workshop.waiting.time([&] {
    const engine::RuleSet rules(trial.workshop.context.model(), {&own.rule});
    return engine::Executor(trial.workshop.context, trial.after.app())
        .run(own.steps, rules, {.replay = true, .keeps_sights = true});
  });
  const std::set<std::size_t> effective_now = find_effective_steps(trace);
  const std::vector<model::Call>& breaking = own.steps[own.violated_at_step].calls;
  for (const engine::StepRecord& record : trace.steps) {
    const std::size_t at = record.position;
    const bool was_sound =
        at < own.violated_at_step && record.step.kind == model::Step::Kind::single &&
        std::ranges::count(breaking, record.step.calls.front().action, &model::Call::action) > 0;
    if (was_sound && record.all(engine::Outcome::accepted) && !trace.stop &&
        trial.before.effective_steps(own).contains(at) && !effective_now.contains(at)) {
      return at;
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_emptied_action(const Trial& trial) {
  constexpr std::int64_t sequences = 60;
  constexpr std::size_t enough_to_tell = 10;
  engine::Context& context = trial.workshop.context;
  const evidence::Counterexample& own = trial.subject.counterexample;
  const std::vector<model::Call>& breaking = own.steps[own.violated_at_step].calls;
  const Effects patched = trial.workshop.waiting.time([&] {
    Effects effects = sample_effects(context, trial.after.app(), sequences);
    trial.after.stop_app();
    return effects;
  });
  for (const auto& [name, now] : patched) {
    if (now.effective > 0 || now.accepted_alone < enough_to_tell) continue;
    if (context.model().find_action(name)->request.method == "GET") continue;
    if (std::ranges::count(breaking, name, &model::Call::action) > 0) continue;
    const ActionEffects before = trial.before.effects_of(name);
    if (before.effective >= enough_to_tell && before.effective * 2 >= before.accepted_alone) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace rook::repair
