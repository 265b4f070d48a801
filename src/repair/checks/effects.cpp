#include "checks/effects.h"

#include <algorithm>

#include "checks/checks.h"

namespace rook::repair {

std::set<std::size_t> find_effective_steps(const engine::Trace& trace) {
  std::set<std::size_t> positions;
  const engine::Sight nothing;
  for (std::size_t at = 0; at < trace.sights.size(); ++at) {
    const engine::Sight& before = at > 0 ? trace.sights[at - 1] : nothing;
    const engine::Sight& after = trace.sights[at];
    const bool is_same = before.state == after.state &&
                         std::ranges::equal(before.entities, after.entities, {},
                                            &engine::Entity::value, &engine::Entity::value);
    if (!is_same) positions.insert(trace.steps[at].position);
  }
  return positions;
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

}  // namespace rook::repair
