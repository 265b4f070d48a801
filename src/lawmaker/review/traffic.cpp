#include "review/trial_context.h"
#include "rook/lawmaker/review.h"

namespace rook::lawmaker {

std::vector<search::Recording> record_traffic(const model::Model& model, engine::Target& target,
                                              Secrets& secrets) {
  // With a fixed seed, the same repo gets the same rules.
  search::Settings settings{.seed = 0, .sequences = 400, .seconds = 12};
  for (const model::Scenario& scenario : model.scenarios) {
    settings.starting_points.push_back(scenario.steps);
  }
  TrialContext context(model, target, secrets);
  return search::record(context, target, settings);
}

}  // namespace rook::lawmaker
