#include "rook/search/recording.h"

#include "choosing/generator.h"
#include "planning/planner.h"
#include "rook/support/interrupt.h"

namespace rook::search {
namespace {

Recording to_recording(engine::Trace trace) {
  Recording recording{.stop = std::move(trace.stop)};
  for (std::size_t index = 0; index < trace.sights.size(); ++index) {
    engine::Sight& sight = trace.sights[index];
    recording.steps.push_back({.record = std::move(trace.steps[index]),
                               .responses = std::move(sight.responses),
                               .entities = std::move(sight.entities),
                               .state = std::move(sight.state)});
  }
  return recording;
}

}  // namespace

std::vector<Recording> record(engine::Context& context, engine::Target& target,
                              const Settings& settings) {
  const auto started = Clock::now();
  const model::Model& model = context.model();
  const auto rules = engine::RuleSet::reading_everything(model);
  engine::Executor executor(context, target);
  executor.try_set_ups();
  executor.try_second_connection();

  Planner planner(model, {}, settings, target.instance().can_restart());
  planner.avoid_restarts();
  std::vector<Recording> recordings;
  while (std::ssize(recordings) < settings.sequences && seconds_since(started) < settings.seconds) {
    const Plan plan = planner.plan(recordings.size());
    Generator generator(model, plan, settings.guidance);
    engine::Trace trace = executor.run(generator, rules, {.keeps_sights = true});
    planner.learn(plan.index, trace, generator.take_lessons());
    recordings.push_back(to_recording(std::move(trace)));
  }
  return recordings;
}

}  // namespace rook::search
